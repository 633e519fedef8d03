/** Internal. Running transactions and statements, and what differs between databases. */
@NullMarked
package dev.tidings.store.sql;

import org.jspecify.annotations.NullMarked;

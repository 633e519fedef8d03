/** Internal. Admits a request, hands it to the routes, and answers its failures. */
@NullMarked
package dev.tidings.service.http;

import org.jspecify.annotations.NullMarked;

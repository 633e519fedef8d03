/**
 * Internal. Each route, with the least role for it and its JSON. {@code openapi.yaml} describes
 * them.
 */
@NullMarked
package dev.tidings.service.routes;

import org.jspecify.annotations.NullMarked;

/** Internal. Bounded HTTP/1.1 exchanges, and the OAuth2 access tokens that they fetch and carry. */
@NullMarked
package dev.tidings.transport.httpclient;

import org.jspecify.annotations.NullMarked;

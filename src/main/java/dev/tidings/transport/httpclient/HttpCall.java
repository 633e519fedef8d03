package dev.tidings.transport.httpclient;

import dev.tidings.spi.Deadline;
import dev.tidings.text.Spelling;
import dev.tidings.transport.common.ReceiverFailedException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.charset.Charset;
import java.time.Duration;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.classic.ExecChain;
import org.apache.hc.client5.http.classic.ExecRuntime;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.impl.ChainElement;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.io.Closer;
import org.jspecify.annotations.Nullable;

/** One request on one connection, which knows how far it got. Used once, by one thread. */
final class HttpCall {
  private static final int MAX_BODY = 64 * 1024;
  private static final String ATTRIBUTE = HttpCall.class.getName();

  private final Request request;
  private final Deadline deadline;
  private final boolean mayReuse;
  private boolean reused;
  private boolean connected;

  HttpCall(Request request, Deadline deadline, boolean mayReuse) {
    this.request = request;
    this.deadline = deadline;
    this.mayReuse = mayReuse;
  }

  /** Lets the exchanges of a client see and choose their connections. */
  static void install(HttpClientBuilder builder) {
    String connect = ChainElement.CONNECT.name();
    builder.addExecInterceptorBefore(
        connect,
        "lease",
        (request, scope, chain) -> {
          of(scope).lease(scope);
          return chain.proceed(request, scope);
        });
    builder.addExecInterceptorAfter(
        connect,
        "connected",
        (request, scope, chain) -> {
          of(scope).connected = true;
          return chain.proceed(request, scope);
        });
  }

  /** Whether it ran on a connection that an earlier exchange left open. */
  boolean reusedConnection() {
    return reused;
  }

  /** Sends the request, and reads the status and the start of the body. */
  Response run(CloseableHttpClient client) throws IOException, ReceiverFailedException {
    HttpUriRequestBase call = request.build();
    HttpClientContext context = HttpClientContext.create();
    context.setAttribute(ATTRIBUTE, this);
    // Cancelling closes the plain socket, whether it is connecting, shaking hands or in use.
    deadline.onExpiry(call::cancel);
    ClassicHttpResponse response = client.executeOpen(null, call, context);
    try {
      if (!connected) {
        throw noAnswer("the proxy refused a tunnel with HTTP " + response.getCode());
      }
      return new Response(
          request.url().origin(),
          response.getCode(),
          RetryAfter.of(response),
          read(response.getEntity()));
    } finally {
      // A body that was read to its end has given its connection back. Any other must lose it
      // first, or closing would read the rest.
      call.cancel();
      Closer.closeQuietly(response);
    }
  }

  /** The failure in our own words, since the library's may quote the URL or the response. */
  ReceiverFailedException noAnswer(IOException failure) {
    if (deadline.remaining().isZero() || failure instanceof InterruptedIOException) {
      return noAnswer("timed out (SendTimeout)");
    } else if (failure instanceof UnknownHostException) {
      return noAnswer("the host name was not found");
    } else if (failure instanceof ConnectException || failure instanceof NoRouteToHostException) {
      return noAnswer("could not connect");
    } else if (failure instanceof SSLException) {
      // TLS knows hosts and certificates, and nothing of the request.
      return noAnswer("TLS failed: " + Spelling.oneLine(String.valueOf(failure.getMessage()), 300));
    } else if (isClosedConnection(failure)) {
      return noAnswer("the connection was closed");
    } else if (failure instanceof MessageConstraintException) {
      return noAnswer("the response's headers are too long");
    }
    return noAnswer("the response is not HTTP (" + failure.getClass().getSimpleName() + ")");
  }

  private ReceiverFailedException noAnswer(String problem) {
    String cause = "No answer from " + request.url().origin() + ": " + problem;
    return new ReceiverFailedException(cause, Duration.ZERO);
  }

  static boolean isClosedConnection(IOException failure) {
    return failure instanceof NoHttpResponseException
        || failure instanceof SocketException
        || failure instanceof SSLException;
  }

  private static HttpCall of(ExecChain.Scope scope) {
    return (HttpCall) scope.clientContext.getAttribute(ATTRIBUTE);
  }

  private void lease(ExecChain.Scope scope) throws IOException {
    ExecRuntime runtime = scope.execRuntime;
    if (!runtime.isEndpointAcquired()) {
      runtime.acquireEndpoint(scope.exchangeId, scope.route, null, scope.clientContext);
      if (!mayReuse) {
        runtime.disconnectEndpoint();
      }
      reused = runtime.isEndpointConnected();
    }
  }

  private @Nullable String read(@Nullable HttpEntity entity) {
    try {
      return entity == null
          ? ""
          : new String(entity.getContent().readNBytes(MAX_BODY), charset(entity));
    } catch (IOException e) {
      // The status stands: to send again what was acknowledged would only make a duplicate.
      return null;
    }
  }

  private Charset charset(HttpEntity entity) {
    try {
      return ContentType.getCharset(
          ContentType.parse(entity.getContentType()), request.answerCharset());
    } catch (IllegalArgumentException e) {
      return request.answerCharset(); // It names one that Java lacks; the status still stands.
    }
  }
}

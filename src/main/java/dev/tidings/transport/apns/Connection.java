package dev.tidings.transport.apns;

import com.eatthepath.pushy.apns.ApnsClient;
import com.eatthepath.pushy.apns.ApnsClientBuilder;
import com.eatthepath.pushy.apns.auth.ApnsSigningKey;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.TransportThreads;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The one HTTP/2 connection that a notifier's handlers share, and the managed thread that runs it.
 *
 * <p>After a failure the client is replaced. Left alone it would wait up to a minute to reconnect,
 * and then send what timed out meanwhile, which the notifier retries too.
 *
 * <p>Nothing of Netty is made before the first attempt. It leaves thread-local state behind, which
 * on the server's deployment thread would keep the application from being unloaded.
 */
final class Connection {
  private static final long CLOSE_WAIT_SECONDS = 5;

  private final TransportContext context;
  private final ApnsSettings app;
  private final Duration tokenLifetime;

  // Guarded by this.
  private @Nullable EventLoopGroup loop;
  private @Nullable ApnsClient client;
  private boolean closed;

  Connection(TransportContext context, ApnsSettings app, Duration tokenLifetime) {
    this.context = context;
    this.app = app;
    this.tokenLifetime = tokenLifetime;
  }

  /** The current client, which connects when it is first used. */
  synchronized ApnsClient client() throws IOException, GeneralSecurityException {
    if (closed) {
      throw new IOException("The transport is closed");
    }
    if (loop == null) {
      ThreadFactory threads = task -> TransportThreads.create(context, "apns", task);
      loop = new NioEventLoopGroup(1, threads);
    }
    if (client == null) {
      ApnsClientBuilder builder =
          new ApnsClientBuilder()
              .setApnsServer(app.host(), app.port())
              .setSigningKey(new ApnsSigningKey(app.keyId(), app.teamId(), app.key()))
              .setTokenExpiration(tokenLifetime)
              .setEventLoopGroup(loop)
              .setUseAlpn(true)
              .setGracefulShutdownTimeout(context.sendTimeout());
      if (!app.authorities().isEmpty()) {
        builder.setTrustedServerCertificateChain(app.authorities().toArray(X509Certificate[]::new));
      }
      client = builder.build();
    }
    return client;
  }

  /** Makes the next request use a new connection and token, unless another handler just has. */
  synchronized void discard(ApnsClient failed) {
    if (failed == client) {
      client = null;
      var unused = failed.close();
    }
  }

  void close() {
    EventLoopGroup running;
    synchronized (this) {
      closed = true;
      running = loop;
      if (client != null) {
        discard(client);
      }
    }
    if (running == null) {
      return;
    }
    var unused = running.shutdownGracefully(0, CLOSE_WAIT_SECONDS, TimeUnit.SECONDS);
    try {
      running.terminationFuture().await(CLOSE_WAIT_SECONDS, TimeUnit.SECONDS);
      // Netty reports the end on a thread of its own, which lingers for a second.
      GlobalEventExecutor.INSTANCE.awaitInactivity(CLOSE_WAIT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

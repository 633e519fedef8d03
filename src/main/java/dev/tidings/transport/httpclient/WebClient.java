package dev.tidings.transport.httpclient;

import dev.tidings.InvalidMessageException;
import dev.tidings.spi.Deadline;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.spi.TransportContext;
import dev.tidings.text.Spelling;
import dev.tidings.transport.common.HostLookup;
import dev.tidings.transport.common.ReceiverFailedException;
import dev.tidings.transport.common.TextSetting;
import dev.tidings.transport.common.Tls;
import java.io.IOException;
import java.net.IDN;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.DnsResolver;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.auth.CredentialsProviderBuilder;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * A notifier's HTTP client: kept connections, and no redirects, cookies, compression or threads of
 * its own. Thread-safe.
 */
public final class WebClient implements AutoCloseable {
  private static final Setting<WebUrl> PROXY =
      Setting.of("Proxy", "host:port, or http://user:password@host:port", WebClient::parseProxy)
          .shownAs(text -> WebUrl.show(withScheme(Spelling.trim(text))));

  /** Above the largest {@code ThreadCount}, so that no handler ever waits for a connection. */
  private static final int MAX_CONNECTIONS = 128;

  /** Below the idle limits of firewalls, which drop a connection without telling either end. */
  private static final Timeout MAX_IDLE = Timeout.ofSeconds(30);

  /** So that a busy notifier follows a change in DNS. */
  private static final TimeValue MAX_AGE = TimeValue.ofMinutes(5);

  /** The pool keeps an entry for every host that it has called, until it is told to tidy up. */
  private static final int CALLS_BETWEEN_PURGES = 256;

  private final AtomicInteger calls = new AtomicInteger();
  private final PoolingHttpClientConnectionManager pool;
  private final CloseableHttpClient client;

  /** Judges a request's host where a proxy connects to it. */
  private final @Nullable HostLookup beforeProxy;

  public WebClient(TransportContext context, SSLContext tls) {
    this(context, tls, HostLookup.of(context), false);
  }

  /**
   * With {@code publicOnly}, it connects to the very addresses that it has judged, so a name that
   * changes its answer gains nothing. A proxy looks the name up again, which it cannot see.
   */
  public WebClient(
      TransportContext context, SSLContext tls, HostLookup resolver, boolean publicOnly) {
    boolean proxied = context.settings().find(PROXY).isPresent();
    beforeProxy = publicOnly && proxied ? PublicAddresses.only(resolver) : null;
    pool = pool(context, tls, publicOnly && !proxied ? PublicAddresses.only(resolver) : resolver);
    HttpClientBuilder builder =
        HttpClients.custom()
            .setConnectionManager(pool)
            .setDefaultRequestConfig(
                RequestConfig.custom().setProtocolUpgradeEnabled(false).build())
            .setUserAgent("Tidings")
            .disableAutomaticRetries()
            .disableRedirectHandling()
            .disableCookieManagement()
            .disableContentCompression()
            .disableConnectionState();
    context.settings().find(PROXY).ifPresent(proxy -> useProxy(builder, proxy));
    HttpCall.install(builder);
    QuietConnection.install(builder);
    client = builder.build();
  }

  /** A transport's own settings, and then those that this client reads. */
  public static List<Setting<?>> settingsWith(Setting<?>... own) {
    return Stream.concat(Arrays.stream(own), Stream.of(Tls.CA_FILE, PROXY)).toList();
  }

  /** Whether a request to this URL would leave this machine unencrypted. */
  static boolean isInClear(Settings settings, WebUrl url) {
    return url.scheme().equals("http")
        && !(url.isLoopback() && settings.find(PROXY).map(WebUrl::isLoopback).orElse(true));
  }

  /** Returns a URL that credentials go to, or fails the start if others could read them. */
  public static WebUrl confidential(Settings settings, Setting<?> source, WebUrl url) {
    if (isInClear(settings, url)) {
      throw settings.invalid(
          source, "would send credentials in clear to " + url.origin() + "; use https://");
    }
    return url;
  }

  /**
   * Makes a request within the deadline. If a kept connection turns out to have been closed by the
   * other end, the request goes once more, on a new one.
   */
  public Response call(Request request, Deadline deadline) throws ReceiverFailedException {
    if (calls.incrementAndGet() % CALLS_BETWEEN_PURGES == 0) {
      pool.closeExpired();
    }
    return call(request, deadline, true);
  }

  /** How many hosts take memory. */
  int hosts() {
    return pool.getRoutes().size();
  }

  @Override
  public void close() {
    client.close(CloseMode.IMMEDIATE);
  }

  private Response call(Request request, Deadline deadline, boolean mayReuse)
      throws ReceiverFailedException {
    HttpCall exchange = new HttpCall(request, deadline, mayReuse);
    try {
      if (beforeProxy != null) {
        beforeProxy.addresses(request.url().host());
      }
      Response response = exchange.run(client);
      // Some servers say 408 as they close an idle connection; that answers no request.
      if (response.status() != 408 || !exchange.reusedConnection()) {
        return response;
      }
    } catch (PublicAddresses.Refusal e) {
      // It does not name the address, which whoever chose the URL should not learn.
      throw new InvalidMessageException(
          request.url().origin()
              + " has an address that is not public, which AllowedUrls does not permit");
    } catch (IOException e) {
      boolean stale = exchange.reusedConnection() && HttpCall.isClosedConnection(e);
      if (!stale || deadline.remaining().isZero()) {
        throw exchange.noAnswer(e);
      }
    }
    return call(request, deadline, false);
  }

  private static PoolingHttpClientConnectionManager pool(
      TransportContext context, SSLContext tls, HostLookup resolver) {
    Timeout timeout = Timeout.of(context.sendTimeout());
    return PoolingHttpClientConnectionManagerBuilder.create()
        .setMaxConnTotal(MAX_CONNECTIONS)
        .setMaxConnPerRoute(MAX_CONNECTIONS)
        .setTlsSocketStrategy(new DefaultClientTlsStrategy(tls))
        .setConnectionFactory(QuietConnection::open)
        .setDnsResolver(resolver(resolver))
        .setDefaultConnectionConfig(
            ConnectionConfig.custom()
                .setConnectTimeout(timeout)
                .setSocketTimeout(timeout)
                .setIdleTimeout(MAX_IDLE)
                .setTimeToLive(MAX_AGE)
                .build())
        .build();
  }

  private static DnsResolver resolver(HostLookup lookup) {
    return new SystemDefaultDnsResolver() {
      @Override
      public InetAddress[] resolve(String host) throws UnknownHostException {
        // HttpClient turns a name that starts with xn-- back into Unicode.
        return lookup.addresses(IDN.toASCII(host));
      }
    };
  }

  private static void useProxy(HttpClientBuilder builder, WebUrl proxy) {
    HttpHost host = new HttpHost(proxy.scheme(), proxy.host(), proxy.port());
    CredentialsProviderBuilder logins = CredentialsProviderBuilder.create();
    proxy.login().ifPresent(it -> logins.add(host, it.username(), it.password().toCharArray()));
    builder.setProxy(host).setDefaultCredentialsProvider(logins.build());
  }

  private static WebUrl parseProxy(String text) {
    WebUrl proxy = WebUrl.parse(withScheme(text));
    TextSetting.require(proxy.scheme().equals("http") && proxy.path().equals("/"));
    return proxy;
  }

  private static String withScheme(String proxy) {
    return proxy.contains("://") ? proxy : "http://" + proxy;
  }
}

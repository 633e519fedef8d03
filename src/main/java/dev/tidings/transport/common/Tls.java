package dev.tidings.transport.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.UnrecoverableKeyException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** A notifier's TLS: whose certificates it trusts, and the client certificate that it shows. */
public final class Tls {
  public static final Setting<Path> CA_FILE =
      Setting.of("CaFile", "the path of a PEM file of CA certificates", Path::of);
  public static final Setting<Path> KEY_STORE =
      Setting.of("KeyStore", "the path of a PKCS #12 file", Path::of);
  public static final Setting<String> KEY_STORE_PASSWORD =
      Setting.text("KeyStorePassword").secret();
  public static final List<Setting<?>> SETTINGS = List.of(CA_FILE, KEY_STORE, KEY_STORE_PASSWORD);

  private Tls() {}

  /**
   * A context that checks the chain; the caller must have the host name checked too. It is never
   * {@link SSLContext#getDefault()}, which a server may have replaced with its own.
   *
   * @throws InvalidSettingException if a file cannot be used
   */
  public static SSLContext context(Settings settings) {
    return context(settings, false);
  }

  /** With {@code alsoPublic}, a {@code CaFile} adds to the JVM's CAs instead of replacing them. */
  public static SSLContext context(Settings settings, boolean alsoPublic) {
    List<X509Certificate> trusted = new ArrayList<>(authorities(settings));
    try {
      if (alsoPublic && !trusted.isEmpty()) {
        trusted.addAll(List.of(trustManager(List.of()).getAcceptedIssuers()));
      }
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keyManagers(settings), new TrustManager[] {trustManager(trusted)}, null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("This JVM cannot set up TLS", e);
    }
  }

  /** The certificates of {@link #CA_FILE}; empty if it is not set. */
  public static List<X509Certificate> authorities(Settings settings) {
    if (settings.find(CA_FILE).isEmpty()) {
      return List.of();
    }
    InputStream pem = new ByteArrayInputStream(KeyFiles.read(settings, CA_FILE).getBytes(UTF_8));
    try {
      var certificates = CertificateFactory.getInstance("X.509").generateCertificates(pem);
      if (certificates.isEmpty()) {
        throw new CertificateException();
      }
      return certificates.stream().map(X509Certificate.class::cast).toList();
    } catch (CertificateException e) {
      throw KeyFiles.fault(settings, CA_FILE, "with no PEM certificate");
    }
  }

  /** Trusts these authorities, or the JVM's if there are none. */
  private static X509TrustManager trustManager(List<X509Certificate> authorities)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    for (X509Certificate authority : authorities) {
      store.setCertificateEntry("ca-" + store.size(), authority);
    }
    var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(authorities.isEmpty() ? null : store);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }

  private static KeyManager[] keyManagers(Settings settings) {
    if (settings.find(KEY_STORE).isEmpty() && settings.find(KEY_STORE_PASSWORD).isEmpty()) {
      return new KeyManager[0];
    }
    Path file = settings.get(KEY_STORE).toAbsolutePath();
    char[] password = settings.find(KEY_STORE_PASSWORD).orElse("").toCharArray();
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(new ByteArrayInputStream(KeyFiles.bytes(settings, KEY_STORE)), password);
      // This kind reads the keys now, so a wrong password shows before the first connection.
      var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      factory.init(store, password);
      for (String alias : Collections.list(store.aliases())) {
        if (store.getCertificateChain(alias) != null) {
          return factory.getKeyManagers();
        }
      }
      throw KeyFiles.fault(settings, KEY_STORE, "with no key and certificate");
    } catch (IOException | GeneralSecurityException e) {
      throw e instanceof UnrecoverableKeyException
              || e.getCause() instanceof UnrecoverableKeyException
          ? settings.invalid(KEY_STORE_PASSWORD, "does not open " + file)
          : KeyFiles.fault(settings, KEY_STORE, "that is not PKCS #12");
    }
  }
}

package dev.tidings.transport.apns;

import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.transport.common.KeyFiles;
import dev.tidings.transport.common.PushFields;
import dev.tidings.transport.common.TextSetting;
import dev.tidings.transport.common.Tls;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.util.List;
import java.util.Locale;

/**
 * The settings of one app.
 *
 * @param authorities empty to believe the JVM's
 */
record ApnsSettings(
    String host,
    int port,
    List<X509Certificate> authorities,
    String teamId,
    String keyId,
    ECPrivateKey key,
    String topic) {

  private enum Environment {
    PRODUCTION,
    SANDBOX,
    /** Xcode's name for the sandbox. */
    DEVELOPMENT
  }

  static final Setting<String> TOPIC =
      TextSetting.matching(
              "Topic", "the app's bundle id, like org.example.shop", "[A-Za-z0-9.-]{1,255}")
          .required();
  private static final Setting<String> TEAM_ID = appleId("TeamId");
  private static final Setting<String> KEY_ID = appleId("KeyId");
  private static final Setting<Path> KEY_FILE =
      Setting.of(
              "KeyFile", "the path of a .p8 file; the key itself goes in Key", ApnsSettings::path)
          .shownAs(text -> isPem(text) ? Setting.MASK : text);
  private static final Setting<ECPrivateKey> KEY =
      Setting.of("Key", "the P-256 key of a .p8 file from Apple", ApnsSettings::parseKey).secret();
  private static final Setting<Environment> ENVIRONMENT =
      Setting.choice("Environment", Environment.class).orElse("production");
  private static final Setting<String> HOST = TextSetting.host("Host");
  private static final Setting<Integer> PORT = Setting.integer("Port", 1, 65535).orElse("443");

  static final List<Setting<?>> ALL =
      List.of(
          TOPIC,
          TEAM_ID,
          KEY_ID,
          KEY_FILE,
          KEY,
          ENVIRONMENT,
          HOST,
          PORT,
          Tls.CA_FILE,
          PushFields.ID_FIELD);

  static ApnsSettings of(Settings settings) {
    boolean production = settings.get(ENVIRONMENT) == Environment.PRODUCTION;
    return new ApnsSettings(
        settings
            .find(HOST)
            .orElse(production ? "api.push.apple.com" : "api.sandbox.push.apple.com"),
        settings.get(PORT),
        Tls.authorities(settings),
        settings.get(TEAM_ID).toUpperCase(Locale.ROOT),
        settings.get(KEY_ID).toUpperCase(Locale.ROOT),
        KeyFiles.textOrFile(settings, KEY, KEY_FILE),
        settings.get(TOPIC));
  }

  /** Names the endpoint, and leaves the key out. */
  @Override
  public String toString() {
    return host + ":" + port;
  }

  private static Setting<String> appleId(String name) {
    return TextSetting.matching(name, "10 letters and digits", "[A-Za-z0-9]{10}").required();
  }

  private static Path path(String text) {
    TextSetting.require(!isPem(text));
    return Path.of(text);
  }

  private static boolean isPem(String text) {
    return text.contains("PRIVATE KEY");
  }

  /** ES256 takes no other curve. */
  private static ECPrivateKey parseKey(String pem) {
    ECPrivateKey key = (ECPrivateKey) KeyFiles.privateKey("EC", pem);
    TextSetting.require(key.getParams().getOrder().bitLength() == 256);
    return key;
  }
}

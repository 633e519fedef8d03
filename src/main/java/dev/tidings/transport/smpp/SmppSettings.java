package dev.tidings.transport.smpp;

import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.transport.common.SmsAlphabet;
import dev.tidings.transport.common.SmsSettings;
import dev.tidings.transport.common.TextSetting;
import dev.tidings.transport.common.Tls;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one SMSC account.
 *
 * @param tls null for a plain connection
 */
record SmppSettings(
    String host,
    int port,
    @Nullable SSLSocketFactory tls,
    String username,
    String password,
    String systemType,
    SourceAddress from,
    boolean receipts,
    ReceiptIds receiptIds,
    SmsSettings sms,
    Duration keepAlive) {

  private enum Security {
    TLS,
    NONE
  }

  private static final int PLAIN_PORT = 2775;
  private static final int TLS_PORT = 3550;

  private static final Setting<String> HOST = TextSetting.host("Host").required();
  private static final Setting<Integer> PORT = Setting.integer("Port", 1, 65535);
  private static final Setting<Security> SECURITY =
      Setting.choice("Security", Security.class).orElse("tls");
  private static final Setting<String> USERNAME = credential("Username").required();
  private static final Setting<String> PASSWORD = credential("Password").secret();
  private static final Setting<String> SYSTEM_TYPE = credential("SystemType");
  private static final Setting<SourceAddress> FROM =
      Setting.of("From", SourceAddress.ALLOWED, SourceAddress::parse);
  private static final Setting<Boolean> RECEIPTS = Setting.flag("Receipts").orElse("true");
  private static final Setting<ReceiptIds> RECEIPT_IDS =
      Setting.choice("ReceiptIds", ReceiptIds.class).orElse("auto");
  private static final Setting<Duration> KEEP_ALIVE =
      Setting.duration("KeepAlive", ChronoUnit.SECONDS, Duration.ofMillis(100)).orElse("30s");

  static final List<Setting<?>> ALL =
      List.of(
          HOST,
          PORT,
          SECURITY,
          USERNAME,
          PASSWORD,
          FROM,
          SYSTEM_TYPE,
          Tls.CA_FILE,
          Tls.KEY_STORE,
          Tls.KEY_STORE_PASSWORD,
          RECEIPTS,
          RECEIPT_IDS,
          SmsSettings.REGION,
          SmsSettings.COUNTRIES,
          SmsSettings.PREMIUM_NUMBERS,
          SmsAlphabet.SETTING,
          SmsSettings.PLAIN_PUNCTUATION,
          SmsSettings.MAX_PARTS,
          KEEP_ALIVE);

  static SmppSettings of(Settings settings) {
    boolean tls = settings.get(SECURITY) == Security.TLS;
    if (!tls) {
      TextSetting.forbid(
          settings, Tls.SETTINGS, "is set, but Security is none; remove one of them");
    }
    return new SmppSettings(
        settings.get(HOST),
        settings.find(PORT).orElse(tls ? TLS_PORT : PLAIN_PORT),
        tls ? Tls.context(settings).getSocketFactory() : null,
        settings.get(USERNAME),
        settings.find(PASSWORD).orElse(""),
        settings.find(SYSTEM_TYPE).orElse(""),
        settings.find(FROM).orElse(SourceAddress.ACCOUNT_DEFAULT),
        settings.get(RECEIPTS),
        settings.get(RECEIPT_IDS),
        SmsSettings.of(settings),
        settings.get(KEEP_ALIVE));
  }

  /** Names the SMSC, and leaves the password out. */
  @Override
  public String toString() {
    return host + ":" + port;
  }

  private static Setting<String> credential(String name) {
    return TextSetting.matching(name, "up to 64 printable ASCII characters", "[ -~]{1,64}");
  }
}

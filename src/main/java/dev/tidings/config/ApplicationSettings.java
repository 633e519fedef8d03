package dev.tidings.config;

import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.text.LocaleText;
import dev.tidings.text.Spelling;
import dev.tidings.transport.common.TextSetting;
import dev.tidings.transport.httpclient.WebUrl;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The checked {@code tidings.*} settings. */
public final class ApplicationSettings {
  private static final String PREFIX = "tidings.";
  private static final int KEY_BYTES = 32;
  private static final int MIN_TOKEN = 16;

  private static final Pattern ARCHIVE = Pattern.compile("(?i)\\.[wej]ar$");

  /** A lone number is no version unless it is a snapshot's: {@code shop-2} may be a second shop. */
  private static final Pattern VERSION =
      Pattern.compile("(?i)(?:[-_]v?\\d+(?:\\.\\d|-SNAPSHOT)|:|##).*$");

  private static final Setting<String> APP_NAME = name("AppName");
  private static final Setting<Path> DATA_DIR = folder("DataDir").orElse("tidings-data");
  private static final Setting<Path> TEMPLATE_DIR = folder("TemplateDir");
  private static final Setting<Locale> TEMPLATE_LOCALE =
      Setting.of("TemplateLocale", "a language tag, such as de or pt-BR", LocaleText::locale)
          .orElse("en");
  private static final Setting<Duration> STOP_TIMEOUT =
      Setting.duration("StopTimeout", ChronoUnit.SECONDS, Duration.ZERO).orElse("20s");
  private static final Setting<Boolean> HEALTH = Setting.flag("Health").orElse("false");
  private static final Setting<String> EXECUTOR =
      Setting.text("Executor").orElse("java:comp/DefaultManagedScheduledExecutorService");
  private static final Setting<String> THREAD_FACTORY =
      Setting.text("ThreadFactory").orElse("java:comp/DefaultManagedThreadFactory");
  private static final Setting<String> ADMIN_TOKEN = token("AdminToken");
  private static final Setting<String> SEND_TOKEN = token("SendToken");

  private static final Setting<List<byte[]>> ENCRYPTION_KEY =
      Setting.of(
              "EncryptionKey",
              "one or more keys of 32 bytes in Base64, separated by commas, before which may come none; make one with"
                  + " 'openssl rand -base64 32'",
              ApplicationSettings::keys)
          .secret();

  private static final Setting<String> SCHEMA =
      TextSetting.matching(
          "Schema",
          "a name of up to 63 letters, digits and underscores that SQL takes without quotes",
          "[A-Za-z_]\\w{0,62}");
  private static final Setting<String> COMMIT_DATA_SOURCE = Setting.text("CommitDataSource");
  private static final Setting<String> ENVIRONMENT = name("Environment");
  private static final Setting<String> PUBLIC_URL =
      Setting.of(
          "PublicUrl",
          "the http:// or https:// URL at which providers reach this application, with no login or query",
          ApplicationSettings::baseUrl);

  private static final List<Setting<?>> SETTINGS =
      List.of(
          APP_NAME,
          ENVIRONMENT,
          OnlyTo.SETTING,
          PUBLIC_URL,
          DATA_DIR,
          TEMPLATE_DIR,
          TEMPLATE_LOCALE,
          STOP_TIMEOUT,
          HEALTH,
          EXECUTOR,
          THREAD_FACTORY,
          ADMIN_TOKEN,
          SEND_TOKEN,
          SCHEMA,
          COMMIT_DATA_SOURCE,
          ENCRYPTION_KEY);

  private final Settings settings;
  private final List<String> unknown;

  ApplicationSettings(ConfigKeys keys) {
    Section own = new Section(PREFIX, keys);
    Section foreign = new Section(PREFIX, ConfigKeys.NONE);
    for (Property property : keys.listed()) {
      property.dottedUnder("tidings").ifPresent(name -> own.add(name, property));
      property
          .variableUnder("tidings")
          .ifPresent(name -> (isMeantForUs(name) ? own : foreign).add(name, property));
    }
    Problems problems = new Problems();
    problems.addAll(own.unknown(SETTINGS));
    settings = own.settings(SETTINGS, problems);
    unknown = foreign.unknown(SETTINGS);
  }

  /** Whether the readiness check is wanted. */
  public boolean health() {
    return settings.get(HEALTH);
  }

  /** The value of {@code tidings.AdminToken} or {@code tidings.SendToken}, whichever is named. */
  public Optional<String> secret(String key) {
    return Stream.of(ADMIN_TOKEN, SEND_TOKEN)
        .filter(token -> key.equals(PREFIX + token.name()))
        .findFirst()
        .flatMap(settings::find);
  }

  /** That of the tables in a DataSource. */
  public Optional<String> schema() {
    return settings.find(SCHEMA);
  }

  /** A JNDI name. */
  public Optional<String> commitDataSource() {
    return settings.find(COMMIT_DATA_SOURCE);
  }

  /**
   * The keys of 32 bytes, of which the first encrypts and all decrypt. The word {@code none} gives
   * one of no bytes.
   */
  public List<byte[]> encryptionKeys() {
    return settings.find(ENCRYPTION_KEY).orElse(List.of());
  }

  /** {@code AppName}, or else the name that the server gives the application, less its version. */
  public String appName(Supplier<String> deployedName) {
    return settings.find(APP_NAME).orElseGet(() -> withoutVersion(deployedName.get()));
  }

  /** In lower case; empty if it is not set, or is {@code none}. */
  public String environment() {
    String name = settings.find(ENVIRONMENT).orElse("").toLowerCase(Locale.ROOT);
    return name.equals("none") ? "" : name;
  }

  /** Empty if all may be sent to. */
  public Optional<OnlyTo> onlyTo() {
    return settings.find(OnlyTo.SETTING).orElse(Optional.empty());
  }

  /** Whether transports are opened offline, since they will send nothing. */
  public boolean isOffline() {
    return onlyTo().filter(OnlyTo::allowsNobody).isPresent();
  }

  /** With no slash at its end. */
  public Optional<String> publicUrl() {
    return settings.find(PUBLIC_URL);
  }

  public Path dataDir() {
    return settings.get(DATA_DIR);
  }

  public Optional<Path> templateDir() {
    return settings.find(TEMPLATE_DIR);
  }

  /** The locale of the templates that have none in their names. */
  public Locale templateLocale() {
    return settings.get(TEMPLATE_LOCALE);
  }

  public Duration stopTimeout() {
    return settings.get(STOP_TIMEOUT);
  }

  public String executor() {
    return settings.get(EXECUTOR);
  }

  public String threadFactory() {
    return settings.get(THREAD_FACTORY);
  }

  /** A sentence on each environment variable that starts like ours, but is taken for another's. */
  public List<String> unknown() {
    return unknown;
  }

  /** Kubernetes gives a service called tidings {@code TIDINGS_PORT} and more. */
  private static boolean isMeantForUs(String variable) {
    return SETTINGS.stream().anyMatch(setting -> Spelling.isSlipOf(variable, setting.name()));
  }

  /** Safe as a folder's name and in an {@code ObjectName}. */
  private static Setting<String> name(String name) {
    String allowed = "up to 64 letters, digits, dots, hyphens and underscores";
    return TextSetting.matching(name, allowed, "\\w[\\w.-]{0,63}");
  }

  private static Setting<String> token(String name) {
    String allowed = "at least " + MIN_TOKEN + " characters; make one with 'openssl rand -hex 32'";
    return TextSetting.matching(name, allowed, "(?s).{" + MIN_TOKEN + ",}").secret();
  }

  private static String withoutVersion(String deployedName) {
    String name = VERSION.matcher(ARCHIVE.matcher(deployedName).replaceFirst("")).replaceFirst("");
    return APP_NAME.parse(
        "tidings.AppName is not set, and the application's own name", name.replace(' ', '-'));
  }

  private static String baseUrl(String text) {
    WebUrl url = WebUrl.parse(text);
    if (url.userInfo() != null || url.query() != null) {
      throw new IllegalArgumentException();
    }
    return url.origin() + url.path().replaceFirst("/+$", "");
  }

  /** Takes either alphabet of Base64, and a list that is written with quotes or brackets. */
  private static List<byte[]> keys(String text) {
    List<byte[]> keys =
        Stream.of(text.split("[\\h\\v,;\"'\\[\\]]+", -1))
            .filter(key -> !key.isEmpty())
            .map(
                key ->
                    key.equalsIgnoreCase("none")
                        ? new byte[0]
                        : Base64.getDecoder().decode(key.replace('-', '+').replace('_', '/')))
            .toList();
    if (keys.stream().allMatch(key -> key.length == 0)
        || keys.stream().anyMatch(key -> key.length != KEY_BYTES && key.length != 0)) {
      throw new IllegalArgumentException();
    }
    return keys;
  }

  /** No shell reads the value, so a quote or a tilde would become the name of a new folder. */
  private static Setting<Path> folder(String name) {
    return Setting.of(
        name,
        "a folder's path, with no quotes and no ~ at its start",
        text -> {
          if (text.matches("(?s)[\"'~].*")) {
            throw new IllegalArgumentException();
          }
          return Path.of(text).toAbsolutePath().normalize();
        });
  }
}

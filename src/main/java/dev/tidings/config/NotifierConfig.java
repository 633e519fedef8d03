package dev.tidings.config;

import dev.tidings.delivery.Safeguards;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.tuning.Tracking;
import dev.tidings.engine.tuning.Tuning;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.spi.TransportFactory;
import dev.tidings.transport.common.TextSetting;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that is configured of one notifier, checked.
 *
 * @param transport the transport's name, as the catalog spells it
 * @param added whether it was added at run time
 * @param given the settings that it was added with
 * @param transportSettings what its transport is open with: {@code settings}, until a rotation
 */
public record NotifierConfig(
    String name,
    String transport,
    TransportFactory factory,
    Settings settings,
    boolean added,
    Map<String, String> given,
    Settings transportSettings) {
  public static final String EMBEDDED = "embedded";
  public static final String MEMORY = "memory";

  /** Ends an error about a notifier that the configuration lacks. */
  public static final String WHERE_IN_AN_EAR =
      ". In an EAR, microprofile-config.properties must be in the EJB JAR: Tidings cannot see into a WAR";

  public static final Setting<String> NOTIFIER_NAME =
      TextSetting.matching(
          "Name",
          "up to 64 lower-case letters, digits and hyphens, and not 'defaults'",
          "(?!defaults$)[a-z0-9][a-z0-9-]{0,63}");
  public static final Setting<String> TRANSPORT = Setting.text("Transport").required();
  public static final Setting<String> STORE =
      Setting.of("Store", "embedded, memory or a DataSource's JNDI name", NotifierConfig::storeName)
          .shownAs(text -> isJdbcUrl(text) ? "jdbc:..." : text)
          .orElse(EMBEDDED);
  static final Setting<String> FALLBACK = Setting.text("Fallback");
  private static final Setting<Duration> SEND_TIMEOUT =
      Setting.duration("SendTimeout", ChronoUnit.SECONDS, Duration.ofMillis(1)).orElse("30s");

  /** The settings of every notifier, whatever its transport. */
  static final List<Setting<?>> COMMON =
      Stream.of(
              List.<Setting<?>>of(
                  TRANSPORT, STORE, SEND_TIMEOUT, Safeguards.CIRCUIT_BREAKER, FALLBACK),
              Retention.SETTINGS,
              Tracking.SETTINGS,
              Tuning.SETTINGS)
          .<Setting<?>>flatMap(List::stream)
          .toList();

  /** This notifier, once its transport has been reopened with these. */
  public NotifierConfig withTransportSettings(Settings rotated) {
    return new NotifierConfig(name, transport, factory, settings, added, given, rotated);
  }

  /** {@code embedded}, {@code memory} or a JNDI name. */
  public String store() {
    return settings.get(STORE);
  }

  /** The live settings, as they are configured. */
  public Tuning tuning() {
    return Tuning.from(settings);
  }

  public Tracking tracking() {
    return Tracking.from(settings);
  }

  public Retention retention() {
    return Retention.from(settings);
  }

  /** The settings that an administrator cannot change while it runs, with secrets masked. */
  public Map<String, String> fixedSettings() {
    Map<String, String> fixed = new LinkedHashMap<>(settings.shown());
    Map<String, String> rotated = new LinkedHashMap<>(transportSettings.shown());
    COMMON.forEach(common -> rotated.remove(common.name()));
    fixed.putAll(rotated);
    Tuning.SETTINGS.forEach(live -> fixed.remove(live.name()));
    return fixed;
  }

  /**
   * Checks the names in a live change.
   *
   * @throws InvalidSettingException naming each that is a setting of this notifier, but a fixed one
   */
  public void refuseFixed(Collection<String> names) {
    Problems problems = new Problems();
    for (Setting<?> setting : withCommon(factory.settings())) {
      boolean named = names.stream().anyMatch(it -> Section.declares(List.of(setting), it));
      if (named && !Tuning.SETTINGS.contains(setting)) {
        problems.add(
            setting.name() + " cannot change while the notifier runs; " + howToChange(setting));
      }
    }
    problems.throwIfAny();
  }

  /** The settings of every notifier, and then these. */
  static List<Setting<?>> withCommon(List<Setting<?>> settings) {
    return Stream.concat(COMMON.stream(), settings.stream()).toList();
  }

  /** Whether an administrator may not give it when adding a notifier. */
  static boolean comesOnlyFromConfiguration(Setting<?> setting) {
    return setting.isSecret() || setting.equals(STORE);
  }

  public Duration sendTimeout() {
    return settings.get(SEND_TIMEOUT);
  }

  public boolean circuitBreaker() {
    return settings.get(Safeguards.CIRCUIT_BREAKER);
  }

  public Optional<String> fallback() {
    return settings.find(FALLBACK);
  }

  private String howToChange(Setting<?> setting) {
    return added && !comesOnlyFromConfiguration(setting)
        ? "remove the notifier, and add it anew"
        : "set "
            + NotifierKeys.prefix(name)
            + setting.name()
            + (setting.isSecret() ? " in the configuration" : " in the configuration, and restart");
  }

  /** A likely slip, and one that may hold a password. */
  private static boolean isJdbcUrl(String text) {
    return text.toLowerCase(Locale.ROOT).startsWith("jdbc:");
  }

  private static String storeName(String text) {
    String word = text.toLowerCase(Locale.ROOT);
    if (isJdbcUrl(text)) {
      throw new IllegalArgumentException();
    }
    return word.equals(EMBEDDED) || word.equals(MEMORY) ? word : text;
  }
}

package dev.tidings.config;

import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.text.Spelling;
import dev.tidings.transport.common.TextSetting;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.eclipse.microprofile.config.Config;

/**
 * An application's {@code tidings.*}, {@code notifier.*} and {@code notice.*} keys. Those that the
 * sources list are read once, when this is made; the others each time that they are needed.
 */
public final class Configuration {
  private static final Setting<String> NOTICE_NAME =
      TextSetting.matching(
          "Name", "up to 63 lower-case letters, digits and hyphens", "[a-z0-9][a-z0-9-]{0,62}");

  private final ConfigKeys keys;
  private final ApplicationSettings application;

  private Configuration(ConfigKeys keys) {
    this.keys = keys;
    application = new ApplicationSettings(keys);
  }

  /**
   * Reads MicroProfile Config.
   *
   * @throws InvalidSettingException if a {@code tidings.*} value is wrong
   */
  public static Configuration from(Config config) {
    return new Configuration(ConfigReader.read(config));
  }

  /** The same, with these keys over those of all sources. */
  public static Configuration from(Config config, Map<String, String> overrides) {
    return new Configuration(ConfigReader.read(config).with(overrides));
  }

  /** Like {@link #from(Config)}, for keys that are at hand. */
  public static Configuration of(Map<String, String> values) {
    return new Configuration(ConfigKeys.NONE.with(values));
  }

  public ApplicationSettings application() {
    return application;
  }

  public NotifierConfigs definitions(TransportCatalog catalog) {
    return new NotifierConfigs(keys, catalog, application.isOffline());
  }

  /**
   * The settings of each notice, sorted by name. A notice is a name that has one of the declared
   * settings, or is among {@code known}. Other {@code notice.*} keys may be the application's own.
   *
   * @param known names that are notices even if they have no key, or none that a source lists
   * @throws InvalidSettingException naming every key of a notice that is unknown, missing or wrong
   */
  public Map<String, Settings> notices(List<Setting<?>> declared, Collection<String> known) {
    NamedKeys named = new NamedKeys("notice", keys, declared, declared, known);
    Map<String, Settings> notices = new TreeMap<>();
    Problems problems = new Problems();
    for (String name : named.names()) {
      problems.check(() -> notices.put(name, notice(name, named.section(name), declared)));
    }
    problems.throwIfAny();
    return Collections.unmodifiableMap(notices);
  }

  private static Settings notice(String name, Section section, List<Setting<?>> declared) {
    NOTICE_NAME.parse("The name in " + Spelling.oneLine(section.prefix(), 100), name);
    Problems problems = new Problems();
    problems.addAll(section.unknown(declared));
    return section.settings(declared, problems);
  }
}

package dev.tidings.config;

import dev.tidings.spi.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** The configuration of a running application, which may have changed since its start. */
public record LiveConfiguration(Config config, TransportCatalog catalog) {

  /** Reads the listed keys, once for all notifiers. */
  public Reading read() {
    return new Reading();
  }

  /** The keys at one moment. Not thread-safe. */
  public final class Reading {
    private final Map<String, List<Property>> unlistedDefaults = new HashMap<>();
    private final ConfigKeys keys = ConfigReader.read(config);

    /**
     * A value that equals that of an earlier reading unless a listed key has changed, or one of
     * these settings. It is far cheaper than {@link #definition}.
     */
    public Object version(String notifier, List<Setting<?>> settings) {
      return List.of(
          keys.listed(),
          settings.stream().flatMap(setting -> unlisted(notifier, setting.name())).toList());
    }

    /**
     * The notifier as it is configured now.
     *
     * @throws dev.tidings.spi.InvalidSettingException naming every one of its keys that is wrong
     */
    public NotifierConfig definition(NotifierConfig before) {
      return new NotifierConfigs(keys, catalog, false).again(before);
    }

    private Stream<Property> unlisted(String notifier, String setting) {
      return Stream.concat(
          keys.unlisted(NotifierKeys.prefix(notifier), setting).stream(),
          unlistedDefaults
              .computeIfAbsent(
                  setting, name -> keys.unlisted(NotifierKeys.prefix(NotifierKeys.DEFAULTS), name))
              .stream());
    }
  }
}

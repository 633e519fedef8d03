package dev.tidings.config;

import static dev.tidings.config.NotifierConfig.TRANSPORT;
import static dev.tidings.config.NotifierKeys.DEFAULTS;

import dev.tidings.engine.store.Retention;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.spi.TransportFactory;
import dev.tidings.text.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Works out notifiers from the configuration: the defaults, and over them each one's own keys. */
public final class NotifierConfigs {
  private final ConfigKeys configured;
  private final TransportCatalog catalog;
  private final List<Setting<?>> known;
  private final boolean offline;

  /** Transports that are opened {@code offline} need no value that a provider gives. */
  NotifierConfigs(ConfigKeys configured, TransportCatalog catalog, boolean offline) {
    this.offline = offline;
    this.configured = configured;
    this.catalog = catalog;
    known = NotifierConfig.withCommon(catalog.settings());
  }

  /**
   * The notifiers whose {@code Transport} is set, sorted by name.
   *
   * @throws InvalidSettingException naming every key that is wrong
   */
  public List<NotifierConfig> configured() {
    NamedKeys keys = keys(List.of());
    Problems problems = new Problems();
    Section defaults = keys.section(DEFAULTS);
    problems.addAll(defaults.unknown(known));
    for (Setting<?> setting : NotifierConfig.COMMON) {
      problems.check(
          () ->
              defaults
                  .text(setting)
                  .ifPresent(text -> setting.parse(defaults.label(setting.name()), text)));
    }
    List<NotifierConfig> definitions = new ArrayList<>();
    for (String name : keys.names().stream().filter(it -> !it.equals(DEFAULTS)).toList()) {
      problems.check(
          () ->
              keys.section(name)
                  .text(TRANSPORT)
                  .ifPresent(it -> definitions.add(define(keys, name, it, Map.of(), false))));
    }
    problems.throwIfAny();
    FallbackRules.check(definitions);
    return List.copyOf(definitions);
  }

  /** What {@code notifier.defaults} keeps. Call it after {@link #configured}, which checks that. */
  public Retention defaultRetention() {
    Section defaults = keys(List.of()).section(DEFAULTS);
    return Retention.parse(defaults.texts(Retention.SETTINGS, new Problems()));
  }

  /**
   * A notifier from an administrator's settings. It inherits no secret from the defaults, which
   * could otherwise be sent to any host that the administrator names.
   *
   * @throws InvalidSettingException naming every setting that is wrong
   */
  public NotifierConfig added(String name, Map<String, String> given) {
    NamedKeys keys = keys(List.of(name));
    String transport =
        typed(name, given)
            .text(TRANSPORT)
            .or(() -> keys.section(DEFAULTS).text(TRANSPORT))
            .orElseThrow(
                () ->
                    new InvalidSettingException(
                        "Transport is not set; it must be one of "
                            + String.join(", ", catalog.names())));
    return define(keys, name, transport, given, true);
  }

  /**
   * A notifier that was worked out from other keys, with the same transport.
   *
   * @throws InvalidSettingException naming every one of its keys that is wrong
   */
  NotifierConfig again(NotifierConfig before) {
    String name = before.name();
    return define(keys(List.of(name)), name, before.transport(), before.given(), before.added());
  }

  /** The {@code notifier.*} keys that none of these notifiers uses. */
  public List<String> strays(Collection<String> notifiers) {
    return keys(notifiers).strays(name -> name.equals(DEFAULTS) || notifiers.contains(name));
  }

  /**
   * Checks that an added notifier's settings may be stored. A setting that is not shown whole may
   * have a secret inside, as a URL may.
   *
   * @throws InvalidSettingException naming each of them that seems to have one
   */
  public static void refuseEmbeddedSecrets(NotifierConfig added, Map<String, String> given) {
    Problems problems = new Problems();
    Section typed = typed(added.name(), given);
    for (Setting<?> setting : added.factory().settings()) {
      typed
          .text(setting)
          .filter(setting::hidesPartOf)
          .flatMap(EmbeddedSecrets::find)
          .ifPresent(
              what ->
                  problems.add(
                      "%s holds %s, and a secret is never stored; leave it out here, and put %s%s in the configuration"
                          .formatted(setting.name(), what, typed.prefix(), setting.name())));
    }
    problems.throwIfAny();
  }

  private NamedKeys keys(Collection<String> added) {
    List<String> inUse = Stream.concat(Stream.of(DEFAULTS), added.stream()).toList();
    return new NamedKeys(NotifierKeys.ROOT, configured, known, List.of(TRANSPORT), inUse);
  }

  private NotifierConfig define(
      NamedKeys keys, String name, String chosen, Map<String, String> given, boolean added) {
    Section own = keys.section(name);
    NotifierConfig.NOTIFIER_NAME.parse("The name in " + Spelling.oneLine(own.prefix(), 100), name);
    String transport = catalog.choose(own.prefix() + TRANSPORT.name(), chosen);
    TransportFactory factory = catalog.factory(transport);
    List<Setting<?>> declared = NotifierConfig.withCommon(factory.settings());

    Problems problems = new Problems();
    problems.addAll(own.unknown(declared));
    Map<String, String> owned = own.texts(usable(own, declared), problems);
    List<Setting<?>> inherited =
        declared.stream()
            .filter(setting -> !owned.containsKey(setting.name()) && !(added && setting.isSecret()))
            .toList();
    Section defaults = keys.section(DEFAULTS);
    Map<String, String> byDefault = defaults.texts(usable(defaults, inherited), problems);
    Map<String, String> typed = allowed(typed(name, given), declared, owned, problems);
    byDefault.keySet().removeAll(typed.keySet());
    Map<String, String> texts = new LinkedHashMap<>(byDefault);
    texts.putAll(typed);
    texts.putAll(owned);
    texts.put(TRANSPORT.name(), transport);
    UnaryOperator<String> label = it -> (byDefault.containsKey(it) ? defaults : own).label(it);
    Settings settings =
        problems.orThrow(() -> Settings.parse(own.prefix(), declared, texts, label, !offline));
    return new NotifierConfig(
        name, transport, factory, settings, added, Map.copyOf(given), settings);
  }

  private List<Setting<?>> usable(Section section, List<Setting<?>> settings) {
    return settings.stream()
        .filter(
            it ->
                !offline
                    || NotifierConfig.COMMON.contains(it)
                    || !(it.isSecret() || section.isUnresolved(it)))
        .toList();
  }

  private static Map<String, String> allowed(
      Section typed, List<Setting<?>> declared, Map<String, String> owned, Problems problems) {
    problems.addAll(typed.unknown(declared));
    Map<String, String> texts = typed.texts(declared, problems);
    for (Setting<?> setting : declared) {
      String key = typed.prefix() + setting.name();
      String text = texts.get(setting.name());
      if (text != null && NotifierConfig.comesOnlyFromConfiguration(setting)) {
        problems.add(
            setting.name() + " cannot be given at run time; put " + key + " in the configuration");
      } else if (text != null && !text.equals(owned.getOrDefault(setting.name(), text))) {
        problems.add(key + " has another value in the configuration; leave it out here");
      }
    }
    return texts;
  }

  private static Section typed(String name, Map<String, String> given) {
    Section section = new Section(NotifierKeys.prefix(name), ConfigKeys.NONE);
    given.forEach((key, text) -> section.add(key, new Property(section.prefix() + key, text, 0)));
    return section;
  }
}

package dev.tidings.runtime;

import dev.tidings.Attachment;
import dev.tidings.ConflictException;
import dev.tidings.InvalidMessageException;
import dev.tidings.Notice;
import dev.tidings.StoreUnavailableException;
import dev.tidings.UnknownNotifierException;
import dev.tidings.config.Configuration;
import dev.tidings.engine.store.LiveChange;
import dev.tidings.engine.store.Store;
import dev.tidings.notice.NoticeSettings;
import dev.tidings.notice.Route;
import dev.tidings.notice.UnsubscribeUrl;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Settings;
import dev.tidings.template.Templates;
import dev.tidings.text.Addresses;
import dev.tidings.text.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An application's notices and their settings. A live change is checked whole, applies at once, and
 * is kept in the store of the configured route. Thread-safe.
 */
public final class NoticeCatalog {
  private static final Logger LOG = Logger.getLogger(NoticeCatalog.class.getName());

  private final Map<String, NoticeDefinition> notices = new ConcurrentHashMap<>();
  private final Map<String, Set<Class<?>>> records = new TreeMap<>();
  private final Map<String, Map<String, LiveChange>> applied = new HashMap<>();
  private final RunningNotifiers notifiers;

  private final Templates templates;

  NoticeCatalog(RunningNotifiers notifiers, Templates templates) {
    this.notifiers = notifiers;

    this.templates = templates;
  }

  /** Names a {@link Notice} record that the start is to check. */
  public synchronized void declare(Class<?> type) {
    if (!type.isRecord() || !type.isAnnotationPresent(Notice.class)) {
      throw new InvalidSettingException(type.getName() + " is no record with @Notice");
    }
    records
        .computeIfAbsent(type.getAnnotation(Notice.class).value(), any -> new HashSet<>())
        .add(type);
  }

  /** Sorted by name. */
  public List<NoticeDefinition> all() {
    return notices.values().stream().sorted(Comparator.comparing(NoticeDefinition::name)).toList();
  }

  /** Throws {@link UnknownNotifierException} if there is no such notice. */
  public NoticeDefinition get(String name) {
    NoticeDefinition notice = notices.get(name);
    if (notice == null) {
      String shown = Spelling.oneLine(name, 80);
      throw new UnknownNotifierException(
          "There is no notice '%s', since %sRoute is not set; %s"
              .formatted(
                  shown,
                  NoticeSettings.prefix(shown),
                  Spelling.hint(name, new TreeSet<>(notices.keySet()))));
    }
    return notice;
  }

  /**
   * Changes settings, all or none. A blank value unsets one. Call it as the application.
   *
   * @throws InvalidSettingException naming what is wrong
   */
  public synchronized void set(String name, Map<String, String> changes, String actor) {
    if (changes.isEmpty()) {
      throw new InvalidSettingException("No setting is given; write one like Route=push else sms");
    }
    NoticeDefinition before = get(name);
    Map<String, String> typed = new HashMap<>();
    changes.forEach(
        (key, text) -> typed.put(Settings.named("", NoticeSettings.SETTINGS, key).name(), text));
    NoticeDefinition after = changed(before, before.settings(), typed);
    Map<String, String> now = after.settings().texts();
    Map<String, String> configured = before.configured().texts();
    Map<String, LiveChange> put = new HashMap<>();
    for (String key : typed.keySet()) {
      put.put(key, new LiveChange(now.getOrDefault(key, ""), configured.getOrDefault(key, "")));
    }
    save(before, put, List.of());
    apply(after, "set by " + actor);
  }

  /** Goes back to the configured settings. Call it as the application. */
  public synchronized void reset(String name, String actor) {
    NoticeDefinition before = get(name);
    save(before, Map.of(), List.copyOf(before.configured().texts().keySet()));
    apply(changed(before, before.configured(), Map.of()), "reset by " + actor);
  }

  /** Throws {@link ConflictException} if a route, in force or configured, names the notifier. */
  void requireInNoRoute(String notifier) {
    for (NoticeDefinition notice : all()) {
      if (Stream.of(notice.settings(), notice.configured())
          .anyMatch(it -> it.route().notifiers().contains(notifier))) {
        throw new ConflictException(
            "Notifier '%s' cannot be removed while %sRoute names it"
                .formatted(notifier, NoticeSettings.prefix(notice.name())));
      }
    }
  }

  /** Checks every notice, once the notifiers run. Throws {@link InvalidSettingException}. */
  synchronized void start(Configuration configuration) {
    List<String> problems = new ArrayList<>();
    for (var it : configuration.notices(NoticeSettings.SETTINGS, records.keySet()).entrySet()) {
      try {
        NoticeSettings configured = NoticeSettings.from(it.getValue());
        notices.put(it.getKey(), checked(it.getKey(), configured, configured));
      } catch (InvalidSettingException e) {
        problems.add(e.getMessage());
      }
    }
    if (!problems.isEmpty()) {
      throw new InvalidSettingException(String.join(". ", problems));
    }
    for (NoticeDefinition notice : all()) {
      refresh(notice);
      homeOf(notice).chores().every(Duration.ofSeconds(1), () -> refresh(get(notice.name())));
    }
  }

  /** Takes up stored changes: at the start, and then those that other nodes make. */
  private synchronized void refresh(NoticeDefinition notice) {
    if (!applied.containsKey(notice.name()) || storeOf(notice).recheckEvery().isPresent()) {
      try {
        load(notice, storeOf(notice).settings().changes());
      } catch (StoreUnavailableException e) {
        // Its notifiers report that, and this is tried again.
      }
    }
  }

  /**
   * Another node may undo the change before this one looks, so what it last saw no longer counts.
   */
  private void save(NoticeDefinition notice, Map<String, LiveChange> put, List<String> removed) {
    applied.remove(notice.name());
    storeOf(notice).settings().saveChanges(put, removed);
  }

  private void load(NoticeDefinition notice, Map<String, LiveChange> stored) {
    if (stored.equals(applied.put(notice.name(), stored))) {
      return;
    }
    // A change loses to a configured value that is no longer the one which it replaced.
    Map<String, String> values = new HashMap<>();
    List<String> outdated = new ArrayList<>();
    stored.forEach(
        (key, change) -> {
          if (change.replaced().equals(notice.configured().texts().get(key))) {
            values.put(key, change.value());
          } else {
            outdated.add(key);
          }
        });
    storeOf(notice).settings().dropOutdated(outdated);
    try {
      NoticeDefinition after = changed(notice, notice.configured(), values);
      if (!after.equals(notice)) {
        apply(after, "as the store says");
      }
    } catch (InvalidSettingException e) {
      LOG.warning(
          "Notice '" + notice.name() + "': a stored live change is ignored: " + e.getMessage());
    }
  }

  private NoticeDefinition changed(
      NoticeDefinition notice, NoticeSettings base, Map<String, String> changes) {
    Map<String, String> values = new HashMap<>(base.texts());
    values.putAll(changes);
    NoticeSettings settings = NoticeSettings.parse(notice.name(), values);
    return settings.equals(notice.settings())
        ? notice
        : checked(notice.name(), settings, notice.configured());
  }

  private void apply(NoticeDefinition notice, String why) {
    notices.put(notice.name(), notice);
    Map<String, String> shown = notice.settings().texts();
    // Its query may hold a token.
    shown.computeIfPresent("Unsubscribe", (key, url) -> url.isEmpty() ? url : Addresses.mask(url));
    LOG.info("Notice '" + notice.name() + "': " + why + ": " + shown);
  }

  private NoticeDefinition checked(
      String name, NoticeSettings settings, NoticeSettings configured) {
    checkNotifiers(name, settings.route());
    Map<String, String> chosen = new LinkedHashMap<>();
    settings.route().notifiers().forEach(it -> chosen.put(it, templateOf(name, it)));
    // With no record the data may be anything, but the templates must still compile.
    for (Class<?> type : records.getOrDefault(name, Set.of(Object.class))) {
      checkTags(name, type, Set.copyOf(chosen.values()), settings.unsubscribe());
    }
    return new NoticeDefinition(name, settings, configured, chosen);
  }

  private void checkNotifiers(String name, Route route) {
    String is = NoticeSettings.prefix(name) + "Route is '" + route + "', ";
    Map<String, String> storeByNotifier = new LinkedHashMap<>();
    for (String notifier : route.notifiers()) {
      if (!notifiers.has(notifier)) {
        throw new InvalidSettingException(
            is
                + "but '"
                + notifier
                + "' is no notifier; "
                + Spelling.hint(notifier, notifiers.names()));
      }
      storeByNotifier.put(notifier, notifiers.get(notifier).definition().store());
    }
    if (Set.copyOf(storeByNotifier.values()).size() > 1) {
      throw new InvalidSettingException(
          is + "whose notifiers must share one Store, but have " + storeByNotifier);
    }
  }

  private String templateOf(String name, String notifier) {
    return Stream.of(name + "." + notifier, name)
        .filter(templates::exists)
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidSettingException(
                    "The notice '%s' has no template for '%s': add %1$s.%2$s.txt or %1$s.txt to tidings/templates"
                        .formatted(name, notifier)));
  }

  private void checkTags(
      String name, Class<?> type, Set<String> used, @Nullable UnsubscribeUrl unsubscribe) {
    String refusal =
        "The notice '%s' %s: "
            .formatted(name, type.isRecord() ? "does not fit " + type.getName() : "cannot be used");
    try {
      used.forEach(template -> templates.check(template, type));
    } catch (InvalidMessageException e) {
      throw new InvalidSettingException(refusal + e.getMessage());
    }
    if (unsubscribe == null || !type.isRecord()) {
      return;
    }
    for (String tag : unsubscribe.dataTags()) {
      if (Stream.of(type.getRecordComponents())
          .noneMatch(it -> it.getType() != Attachment.class && it.getName().equals(tag))) {
        throw new InvalidSettingException(refusal + "Unsubscribe has the tag " + tag);
      }
    }
  }

  /** Under a name that no notifier can have. */
  private Store storeOf(NoticeDefinition notice) {
    return homeOf(notice).messages().open("!" + notice.name());
  }

  private OpenStore homeOf(NoticeDefinition notice) {
    return notifiers.get(notice.configured().route().notifiers().get(0)).store();
  }
}

package dev.tidings.runtime;

import dev.tidings.UnknownNotifierException;
import dev.tidings.config.FallbackRules;
import dev.tidings.config.LiveConfiguration;
import dev.tidings.config.NotifierConfig;
import dev.tidings.runtime.rotation.CredentialWatch;
import dev.tidings.text.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** The notifiers that run now. Any thread may read it; one at a time may change it. */
final class RunningNotifiers {
  private final Map<String, RunningNotifier> byName = new ConcurrentSkipListMap<>();
  private final Application app;
  private final MessageStores stores;
  private final List<Watcher> watchers;
  private final CredentialWatch credentials;

  RunningNotifiers(Application app, MessageStores stores, List<Watcher> watchers) {
    this.app = app;
    this.stores = stores;
    this.watchers = watchers;
    LiveConfiguration live = app.settings().isOffline() ? null : app.host().liveConfiguration();
    credentials = new CredentialWatch(app.platform().scheduler(), live);
  }

  RunningNotifier get(String name) {
    RunningNotifier notifier = byName.get(name);
    if (notifier == null) {
      throw new UnknownNotifierException(
          "There is no notifier '%s'; %s%s"
              .formatted(
                  Spelling.oneLine(name, 80),
                  Spelling.hint(name, names()),
                  byName.isEmpty() ? NotifierConfig.WHERE_IN_AN_EAR : ""));
    }
    return notifier;
  }

  boolean has(String name) {
    return byName.containsKey(name);
  }

  /** Sorted by name. */
  List<RunningNotifier> all() {
    return List.copyOf(byName.values());
  }

  List<String> names() {
    return List.copyOf(byName.keySet());
  }

  List<NotifierConfig> definitions() {
    return all().stream().map(RunningNotifier::definition).toList();
  }

  /**
   * Starts all of these or none. Nothing is sent until all are known to be sound.
   *
   * @param whenSound runs just before they start, and may still refuse
   */
  void launch(List<NotifierConfig> definitions, Runnable whenSound) {
    List<NotifierConfig> together = new ArrayList<>(definitions());
    together.addAll(definitions);
    FallbackRules.check(together);
    Map<String, RunningNotifier> known = new HashMap<>(byName);
    List<RunningNotifier> made = new ArrayList<>();
    try {
      for (NotifierConfig definition : FallbackRules.targetsFirst(together)) {
        if (!known.containsKey(definition.name())) {
          RunningNotifier notifier = new RunningNotifier(definition, app, stores.open(definition));
          made.add(notifier);
          known.put(notifier.name(), notifier);
          definition.fallback().map(known::get).ifPresent(notifier::fallBackTo);
        }
      }
      whenSound.run();
      made.forEach(notifier -> notifier.start(watchers));
    } catch (RuntimeException | LinkageError e) {
      RunningNotifier.stop(made, Duration.ZERO);
      throw e;
    }
    byName.putAll(known);
    made.forEach(notifier -> credentials.add(notifier.rotation()));
  }

  void remove(RunningNotifier notifier, Duration timeout) {
    credentials.remove(notifier.rotation());
    RunningNotifier.stop(List.of(notifier), timeout);
    byName.remove(notifier.name());
  }

  /** They stay listed, so that a late caller hears that they have stopped. */
  void stopAll(Duration timeout) {
    try {
      RunningNotifier.stop(all(), timeout);
    } finally {
      credentials.stop();
    }
  }
}

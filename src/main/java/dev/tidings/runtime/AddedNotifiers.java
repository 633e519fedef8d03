package dev.tidings.runtime;

import dev.tidings.ConflictException;
import dev.tidings.config.NotifierConfig;
import dev.tidings.config.NotifierConfigs;
import dev.tidings.engine.log.NotifierLog;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.store.file.SettingsFile;
import dev.tidings.text.Spelling;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Adds and removes notifiers at run time, and brings them back at a start. Not thread-safe. */
final class AddedNotifiers {
  private static final int MAX_ADDED = 100;

  private final NotifierConfigs definitions;
  private final RunningNotifiers running;

  /** Has the settings that they were added with, as {@code <notifier>.<setting>}. */
  private final Path path;

  AddedNotifiers(NotifierConfigs definitions, RunningNotifiers running, Path folder) {
    this.definitions = definitions;
    this.running = running;
    path = folder.resolve("added-notifiers.properties");
  }

  void add(String name, Map<String, String> given, String actor) {
    NotifierConfig.NOTIFIER_NAME.parse("The name", name);
    if (running.has(name)) {
      throw new ConflictException("There is a notifier '" + name + "' already");
    } else if (running.definitions().stream().filter(NotifierConfig::added).count() >= MAX_ADDED) {
      throw new ConflictException("At most " + MAX_ADDED + " notifiers can be added");
    }
    NotifierConfig definition = definitions.added(name, given);
    NotifierConfigs.refuseEmbeddedSecrets(definition, given);
    // Transport may have come from the defaults, and a notifier with no entry would be forgotten.
    Map<String, String> kept = new HashMap<>(given);
    kept.keySet().removeIf(key -> Spelling.fold(key).equals("transport"));
    kept.put(NotifierConfig.TRANSPORT.name(), definition.transport());
    running.launch(List.of(definition), () -> save(name, kept));
    new NotifierLog(name).info("added by " + actor + " with " + definition.settings());
  }

  /** Also forgets one that could not be restored. */
  void remove(String name, String actor, Duration stopTimeout) {
    String details = "";
    if (running.has(name) || !saved().containsKey(name)) {
      RunningNotifier notifier = running.get(name);
      close(notifier);
      try {
        // Or a later notifier of this name would inherit the live changes.
        notifier.engine().reset(actor + " for its removal");
      } finally {
        running.remove(notifier, stopTimeout);
      }
      details =
          "; it had %s. Dead letters left in its store: %s"
              .formatted(notifier.definition().settings(), notifier.engine().deadLetterCount());
    }
    save(name, Map.of());
    new NotifierLog(name).info("removed by " + actor + details);
  }

  /** One that no longer fits does not fail the start, or nobody could reach it to remove it. */
  void restore() {
    Map<String, Map<String, String>> waiting = saved();
    for (String configured : running.names()) {
      if (waiting.remove(configured) != null) {
        new NotifierLog(configured)
            .warning("it is configured now, so its settings in " + path + " are not used");
      }
    }
    Map<String, RuntimeException> refusals = new HashMap<>();
    // Each round starts those whose Fallback an earlier round has started.
    while (waiting.entrySet().removeIf(it -> restore(it.getKey(), it.getValue(), refusals))) {
      refusals.clear();
    }
    refusals.forEach(
        (name, refusal) ->
            new NotifierLog(Spelling.oneLine(name, 80))
                .severe(
                    "it was added at run time and cannot start; mend the configuration, add it"
                        + " anew or remove it. "
                        + refusal.getMessage()));
  }

  private boolean restore(
      String name, Map<String, String> given, Map<String, RuntimeException> refusals) {
    try {
      NotifierConfig definition = definitions.added(name, given);
      running.launch(List.of(definition), () -> {});
      warnOfStoredSecrets(definition, given);
      return true;
    } catch (InvalidSettingException e) {
      refusals.put(name, e);
      return false;
    }
  }

  /** The file may have been edited. To leave the notifier out would not take the secret back. */
  private void warnOfStoredSecrets(NotifierConfig definition, Map<String, String> given) {
    try {
      NotifierConfigs.refuseEmbeddedSecrets(definition, given);
    } catch (InvalidSettingException e) {
      new NotifierLog(definition.name()).warning("in " + path + ", " + e.getMessage());
    }
  }

  /** Makes it refuse messages, if it may be removed. */
  private void close(RunningNotifier notifier) {
    String refusal = "Notifier '" + notifier.name() + "' cannot be removed: ";
    if (!notifier.definition().added()) {
      throw new ConflictException(refusal + "it is defined by the configuration");
    }
    for (NotifierConfig other : running.definitions()) {
      if (other.fallback().filter(notifier.name()::equals).isPresent()) {
        throw new ConflictException(refusal + "it is the Fallback of '" + other.name() + "'");
      }
    }
    if (!notifier.engine().closeIfEmpty()) {
      throw new ConflictException(refusal + "it still holds messages");
    }
  }

  /** Each one's settings, by its name. */
  private Map<String, Map<String, String>> saved() {
    Map<String, Map<String, String>> all = new TreeMap<>();
    for (Map.Entry<String, String> entry : new SettingsFile(path).read().entrySet()) {
      String[] key = entry.getKey().split("\\.", 2);
      all.computeIfAbsent(key[0], any -> new TreeMap<>())
          .put(key[key.length - 1], entry.getValue());
    }
    return all;
  }

  /** Replaces a notifier's settings; with none, it is forgotten. */
  private void save(String name, Map<String, String> settings) {
    SettingsFile file = new SettingsFile(path);
    Map<String, String> entries = file.read();
    entries.keySet().removeIf(key -> key.startsWith(name + "."));
    settings.forEach((setting, value) -> entries.put(name + "." + setting, value));
    file.write(entries);
  }
}

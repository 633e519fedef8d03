package dev.tidings.store;

import dev.tidings.engine.store.LiveChange;
import dev.tidings.engine.store.SettingStore;
import dev.tidings.store.file.SettingsFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What administrators have decided about one notifier.
 *
 * @param file keeps that for the next process, where the store itself does not
 */
record StoredSettings(Storage storage, String notifier, @Nullable SettingsFile file)
    implements SettingStore {
  private static final String REPLACED = ".replaced";

  /** Fills a new store from its file. */
  static void restore(Storage storage, SettingsFile file) {
    Map<String, String> entries = file.read();
    entries.forEach(
        (key, value) -> {
          String replaced = entries.get(key + REPLACED);
          int dot = key.lastIndexOf('.');
          if (replaced != null && dot > 0) {
            Map<String, LiveChange> row =
                Map.of(key.substring(dot + 1), new LiveChange(value, replaced));
            storage.run(unit -> unit.settings().write(key.substring(0, dot), row, List.of()));
          }
        });
  }

  @Override
  public Map<String, LiveChange> changes() {
    Map<String, LiveChange> changes = rows();
    changes.keySet().removeIf(name -> name.startsWith(SettingTable.PROPERTY));
    return changes;
  }

  @Override
  public Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>();
    rows()
        .forEach(
            (name, row) -> {
              if (name.startsWith(SettingTable.PROPERTY) && !row.value().isEmpty()) {
                properties.put(name.substring(SettingTable.PROPERTY.length()), row.value());
              }
            });
    return properties;
  }

  @Override
  public String updateProperty(String name, BiFunction<Long, String, String> change) {
    return write(
        unit -> unit.settings().updateProperty(notifier, name, it -> change.apply(unit.now(), it)));
  }

  @Override
  public void saveChanges(Map<String, LiveChange> put, List<String> remove) {
    write(
        unit -> {
          unit.settings().write(notifier, put, remove);
          return put;
        });
  }

  /** Other nodes, whose configurations may differ, may still need them. */
  @Override
  public void dropOutdated(List<String> names) {
    if (!storage.isShared()) {
      saveChanges(Map.of(), names);
    }
  }

  private Map<String, LiveChange> rows() {
    return storage.read(unit -> unit.settings().read(notifier));
  }

  private <T> T write(Function<UnitOfWork, T> work) {
    return storage.write(
        unit -> {
          T result = work.apply(unit);
          if (file != null) {
            save(unit.settings().read(notifier), file);
          }
          return result;
        });
  }

  private void save(Map<String, LiveChange> rows, SettingsFile to) {
    Map<String, String> before = to.read();
    Map<String, String> entries = new TreeMap<>(before);
    entries.keySet().removeIf(key -> key.startsWith(notifier + "."));
    rows.remove(SettingTable.PROPERTY + RETENTION);
    rows.forEach(
        (name, row) -> {
          entries.put(notifier + "." + name, row.value());
          entries.put(notifier + "." + name + REPLACED, row.replaced());
        });
    if (!entries.equals(before)) {
      to.write(entries);
    }
  }
}

package dev.tidings.engine.store;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** What administrators have decided about one notifier. */
public interface SettingStore {

  /** The property in which the store itself notes what the notifier keeps. */
  String RETENTION = "retention";

  /** The stored live changes, by setting name. */
  Map<String, LiveChange> changes();

  /** Stores {@code put} and drops {@code remove}, together, and leaves other settings alone. */
  void saveChanges(Map<String, LiveChange> put, List<String> remove);

  /** The other things that all nodes and the next process must know, such as a pause, by name. */
  Map<String, String> properties();

  /**
   * Changes one property while nobody else can, and returns its new value. Empty means none.
   *
   * @param change is given the store's time and the present value, and may be called again
   */
  String updateProperty(String name, BiFunction<Long, String, String> change);

  /** Drops changes that this node's configuration has overtaken, unless others may need them. */
  void dropOutdated(List<String> names);
}

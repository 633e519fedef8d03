package dev.tidings.engine.store;

import java.security.SecureRandom;
import java.util.HexFormat;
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

  /** A random key of 256 bits that all nodes share. The first call for a name makes it. */
  default byte[] secret(String name) {
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    HexFormat hex = HexFormat.of();
    return hex.parseHex(
        updateProperty(name, (now, old) -> old.isEmpty() ? hex.formatHex(random) : old));
  }

  /** Drops changes that this node's configuration has overtaken, unless others may need them. */
  void dropOutdated(List<String> names);
}

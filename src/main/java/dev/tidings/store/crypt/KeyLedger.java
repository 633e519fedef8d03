package dev.tidings.store.crypt;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The keys that a store's rows may be under, by fingerprint. A key is entered before the first row
 * is written with it, and leaves when the last has been rewritten.
 *
 * @param lastUsed when a node last said that it writes with each, by the store's clock
 */
public record KeyLedger(Map<String, Long> lastUsed) {

  /** A store that has no ledger yet is plain, and nodes may be writing to it now. */
  static KeyLedger parse(String text, long now) {
    Map<String, Long> lastUsed = new TreeMap<>();
    for (String entry : (text.isEmpty() ? KeyRing.NO_KEY + ":" + now : text).split(" ", -1)) {
      int colon = entry.indexOf(':');
      lastUsed.put(entry.substring(0, colon), Long.parseLong(entry.substring(colon + 1)));
    }
    return new KeyLedger(lastUsed);
  }

  String text() {
    return lastUsed.entrySet().stream()
        .map(entry -> entry.getKey() + ":" + entry.getValue())
        .collect(Collectors.joining(" "));
  }

  boolean has(String key) {
    return lastUsed.containsKey(key);
  }

  List<String> unreadableBy(KeyRing ring) {
    return lastUsed.keySet().stream().filter(key -> !ring.reads(key)).toList();
  }

  /** A time that lies far ahead is from before the clock was set back. */
  boolean wasUsedWithin(String key, long millis, long now) {
    Long at = lastUsed.get(key);
    return at != null && Math.abs(now - at) < millis;
  }

  KeyLedger using(String key, long now) {
    Map<String, Long> changed = new TreeMap<>(lastUsed);
    changed.put(key, now);
    return new KeyLedger(changed);
  }

  KeyLedger without(Collection<String> keys) {
    Map<String, Long> changed = new TreeMap<>(lastUsed);
    changed.keySet().removeAll(keys);
    return new KeyLedger(changed);
  }
}

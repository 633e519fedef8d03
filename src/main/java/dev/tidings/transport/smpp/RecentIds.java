package dev.tidings.transport.smpp;

import java.math.BigInteger;
import java.util.LinkedHashSet;
import java.util.Set;

/** The last numeric ids that an SMSC wrote in one place, and the base they show. Thread-safe. */
final class RecentIds {
  private static final int KEPT = 32;

  /** Of so many hexadecimal ids, at least 3 in 8 would end in a letter. */
  private static final int ENOUGH = 24;

  /** Fewer will do where one follows another as 10 follows 9. */
  private static final int ENOUGH_WITH_CARRY = 9;

  private static final BigInteger NINE_TO_TEN = BigInteger.valueOf(0x10 - 0x9);

  /** Read as hexadecimal, whatever they are. */
  private final Set<BigInteger> ids = new LinkedHashSet<>();

  enum Base {
    UNKNOWN,
    DECIMAL,
    HEX
  }

  synchronized void add(String id) {
    ReceiptIds.number(id).ifPresent(ids::add);
    if (ids.size() > KEPT) {
      ids.remove(ids.iterator().next());
    }
  }

  synchronized boolean contains(String id) {
    return ReceiptIds.number(id).filter(ids::contains).isPresent();
  }

  /** Whether a counter that gave these ids could soon give this one. With none, any could come. */
  synchronized boolean couldGoOnTo(String id) {
    return ReceiptIds.number(id)
        .filter(next -> ids.isEmpty() || ids.stream().anyMatch(it -> isNear(it, next)))
        .isPresent();
  }

  /** One stray id decides nothing. */
  synchronized Base base() {
    long lettered = ids.stream().filter(id -> !id.toString(16).matches("\\d+")).count();
    if (lettered >= 2) {
      return lettered * 8 >= ids.size() ? Base.HEX : Base.UNKNOWN;
    }
    boolean carries = lettered == 0 && ids.size() >= ENOUGH_WITH_CARRY && hasCarry();
    return carries || ids.size() >= ENOUGH ? Base.DECIMAL : Base.UNKNOWN;
  }

  private boolean hasCarry() {
    return ids.stream()
        .anyMatch(id -> (id.intValue() & 0xF) == 9 && ids.contains(id.add(NINE_TO_TEN)));
  }

  private static boolean isNear(BigInteger one, BigInteger other) {
    return one.subtract(other).abs().bitLength() <= 8;
  }
}

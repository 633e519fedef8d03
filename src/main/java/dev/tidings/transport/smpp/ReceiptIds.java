package dev.tidings.transport.smpp;

import dev.tidings.transport.smpp.RecentIds.Base;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** How an SMSC writes one id in its response and then in the receipt. */
enum ReceiptIds {
  /** Whichever of the others fits. */
  AUTO,
  SAME,
  HEX_THEN_DECIMAL,
  DECIMAL_THEN_HEX;

  /** The spellings to try, the likeliest first. */
  List<ReceiptIds> candidates() {
    return this == AUTO ? List.of(SAME, HEX_THEN_DECIMAL, DECIMAL_THEN_HEX) : List.of(this);
  }

  /** Whether an SMSC that writes its ids in these bases could have this spelling. */
  boolean allows(Base responses, Base receipts) {
    return switch (this) {
      case AUTO -> true;
      case SAME -> responses == receipts || responses == Base.UNKNOWN || receipts == Base.UNKNOWN;
      case HEX_THEN_DECIMAL -> responses != Base.DECIMAL && receipts != Base.HEX;
      case DECIMAL_THEN_HEX -> responses != Base.HEX && receipts != Base.DECIMAL;
    };
  }

  /** The {@link #key} of the response's id, if a receipt's id can be read this way. */
  Optional<String> responseKey(String receiptId) {
    return switch (this) {
      case AUTO, SAME -> Optional.of(key(receiptId));
      case HEX_THEN_DECIMAL -> convert(receiptId, 10, 16);
      case DECIMAL_THEN_HEX -> convert(receiptId, 16, 10);
    };
  }

  /** A number without its padding and letter case; any other id as it is. */
  static String key(String id) {
    return convert(id, 16, 16).orElse(id);
  }

  /** An id as a hexadecimal number, which any decimal one can be read as too. */
  static Optional<BigInteger> number(String id) {
    return number(id, 16);
  }

  private static Optional<String> convert(String id, int from, int to) {
    return number(id, from).map(number -> number.toString(to));
  }

  private static Optional<BigInteger> number(String id, int base) {
    return !id.isEmpty() && id.chars().allMatch(c -> Character.digit(c, base) >= 0)
        ? Optional.of(new BigInteger(id, base))
        : Optional.empty();
  }
}

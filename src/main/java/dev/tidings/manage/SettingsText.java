package dev.tidings.manage;

import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** Settings as administrators type them, and as the audit log shows them. */
public final class SettingsText {
  /** The most characters that an administrator can give as one value. */
  public static final int MAX_LENGTH = 65_536;

  private SettingsText() {}

  /** Each value that differs, with what it was. {@code shown} may mask a setting's value. */
  static String changes(
      Map<String, String> before, Map<String, String> after, BinaryOperator<String> shown) {
    BinaryOperator<String> text =
        (name, value) -> value.isEmpty() ? "not set" : shown.apply(name, value);
    String changes =
        after.entrySet().stream()
            .filter(it -> !it.getValue().equals(before.get(it.getKey())))
            .map(
                it ->
                    "%s %s -> %s"
                        .formatted(
                            it.getKey(),
                            text.apply(it.getKey(), before.getOrDefault(it.getKey(), "")),
                            text.apply(it.getKey(), it.getValue())))
            .collect(Collectors.joining("; "));
    return changes.isEmpty() ? "no value changed" : changes;
  }
}

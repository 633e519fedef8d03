package dev.tidings.text;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The causes of failures, as they are found, compared and cleared of secrets. */
public final class Causes {
  /** An address, or a number or id that is longer than an error code. */
  private static final Pattern PARTICULAR =
      Pattern.compile("(?i)[@*]|\\b(?!0x)(?:\\d{7}|(?=(?:[a-z]*+\\d){3})[a-z\\d]{9})");

  private static final Pattern DOMAIN = Pattern.compile("@([\\w-]++(?:\\.[\\w-]++)++)");

  /** Masking anything shorter would garble a cause, and so give the secret away. */
  private static final int SHORTEST_SECRET = 4;

  private Causes() {}

  /** With {@code ...} for each word that differs by message: an address, its domain or an id. */
  public static String general(String cause) {
    List<String> domains = DOMAIN.matcher(cause).results().map(it -> it.group(1)).toList();
    return Arrays.stream(cause.split(" ", -1))
        .map(
            word ->
                PARTICULAR.matcher(word).find() || domains.stream().anyMatch(word::contains)
                    ? "..."
                    : word)
        .collect(Collectors.joining(" "));
  }

  /** The innermost cause of an exception, or else the exception itself. */
  public static Throwable root(Throwable failure) {
    return failure.getCause() == null ? failure : root(failure.getCause());
  }

  /** The text with each secret replaced, the longest first, since one may hold another. */
  public static String masked(String text, Stream<String> secrets, String mask) {
    String masked = text;
    for (String secret : secrets.sorted(Comparator.comparing(String::length).reversed()).toList()) {
      masked = secret.length() < SHORTEST_SECRET ? masked : masked.replace(secret, mask);
    }
    return masked;
  }
}

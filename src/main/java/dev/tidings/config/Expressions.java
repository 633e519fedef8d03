package dev.tidings.config;

import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * The property expressions of MicroProfile Config, in which only <code>${</code> is special.
 *
 * @param texts gives the unexpanded text of each property
 */
record Expressions(Function<String, Optional<String>> texts) {
  private static final int MAX_DEPTH = 32;

  /**
   * Replaces each {@code ${name}} and {@code ${name:default}}.
   *
   * @throws NoSuchElementException if one cannot be resolved
   */
  String expand(String text) {
    return expand(text, 0);
  }

  private String expand(String text, int depth) {
    if (depth > MAX_DEPTH) {
      throw new NoSuchElementException();
    }
    StringBuilder result = new StringBuilder();
    int at = 0;
    for (int start = text.indexOf("${"); start >= 0; start = text.indexOf("${", at)) {
      if (text.startsWith("\\", start - 1)) {
        result.append(text, at, start - 1).append("${");
        at = start + 2;
      } else {
        int end = outermost(text, start + 2, '}').orElseThrow();
        result.append(text, at, start).append(resolve(text.substring(start + 2, end), depth + 1));
        at = end + 1;
      }
    }
    return result.append(text, at, text.length()).toString();
  }

  private String resolve(String expression, int depth) {
    OptionalInt colon = outermost(expression, 0, ':');
    String name = expand(expression.substring(0, colon.orElse(expression.length())), depth);
    return expand(
        texts
            .apply(name)
            .filter(text -> !text.isEmpty())
            .orElseGet(() -> expression.substring(colon.orElseThrow() + 1)),
        depth);
  }

  /** Where a character first stands outside any inner expression. */
  private static OptionalInt outermost(String text, int from, char wanted) {
    int open = 0;
    for (int at = from; at < text.length(); at++) {
      if (open == 0 && text.charAt(at) == wanted) {
        return OptionalInt.of(at);
      } else if (text.startsWith("${", at)) {
        open++;
      } else if (open > 0 && text.charAt(at) == '}') {
        open--;
      }
    }
    return OptionalInt.empty();
  }
}

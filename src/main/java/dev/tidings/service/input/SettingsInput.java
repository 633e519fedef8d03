package dev.tidings.service.input;

import dev.tidings.manage.SettingsText;
import dev.tidings.service.Problem;
import dev.tidings.text.Spelling;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a JSON object of settings into the texts that a configuration file would have. */
public final class SettingsInput {
  static final int MAX_SETTINGS = 100;
  private static final int MAX_ITEMS = 1000;

  private static final String EXAMPLE = "{\"ThreadCount\":4}";

  private SettingsInput() {}

  public static Map<String, String> settings(@Nullable Object json) {
    Map<String, @Nullable Object> given = Fields.object("The body", json);
    if (given.isEmpty() || given.size() > MAX_SETTINGS) {
      throw Problem.badRequest(
          "The body must hold 1 to " + MAX_SETTINGS + " settings, such as " + EXAMPLE);
    }
    Map<String, String> settings = new LinkedHashMap<>();
    given.forEach(
        (name, value) ->
            settings.put(Fields.line("A setting's name", name), limited(name, text(name, value))));
    return settings;
  }

  private static String text(String name, @Nullable Object value) {
    if (!(value instanceof List<?> items)) {
      return scalar(name, value);
    }
    if (items.size() > MAX_ITEMS) {
      throw wrong(name, "has over " + MAX_ITEMS + " items");
    }
    return items.isEmpty()
        ? "none"
        : items.stream().map(item -> scalar(name, item)).collect(Collectors.joining(", "));
  }

  static String scalar(String name, @Nullable Object value) {
    if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros().toPlainString();
    } else if (value instanceof String || value instanceof Long || value instanceof Boolean) {
      return value.toString();
    }
    String advice =
        value instanceof Map ? "; settings are not nested, but stand as in " + EXAMPLE : "";
    throw wrong(name, "must be a string, a number, true or false, or a list of these" + advice);
  }

  private static String limited(String name, String text) {
    if (text.length() > SettingsText.MAX_LENGTH) {
      throw wrong(name, "is longer than " + SettingsText.MAX_LENGTH + " characters");
    }
    return text;
  }

  private static Problem wrong(String name, String fault) {
    return Problem.badRequest(Spelling.oneLine(name, Fields.SHOWN_NAME) + " " + fault);
  }
}

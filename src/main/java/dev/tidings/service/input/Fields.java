package dev.tidings.service.input;

import dev.tidings.service.Problem;
import dev.tidings.text.Spelling;
import dev.tidings.text.TimeText;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object with known fields, whose names match in any letter case and with any separators. A
 * null counts as absent.
 */
public final class Fields {

  /** How much of a caller's field name an error repeats. */
  static final int SHOWN_NAME = 40;

  private final Map<String, @Nullable Object> values = new HashMap<>();

  /**
   * Matches the object's names to the known ones.
   *
   * @param what what to call the object in an error
   */
  public Fields(String what, @Nullable Object json, List<String> known) {
    object(what, json)
        .forEach(
            (name, value) -> {
              String field = match(name, known, "field");
              if (values.containsKey(field)) {
                throw Problem.badRequest(field + " is given twice, in two spellings");
              }
              values.put(field, value);
            });
  }

  /** The fields of a request's body. No body is one with no fields. */
  public static Fields ofBody(@Nullable Object json, String... known) {
    return new Fields("The body", json == null ? Map.of() : json, List.of(known));
  }

  /** The entries of a value that has to be a JSON object. */
  static Map<String, @Nullable Object> object(String what, @Nullable Object json) {
    if (!(json instanceof Map<?, ?> map)) {
      throw Problem.badRequest(what + " must be a JSON object");
    }
    Map<String, @Nullable Object> entries = new LinkedHashMap<>();
    map.forEach((name, value) -> entries.put((String) name, value));
    return entries;
  }

  /** A string, or a whole number as its digits. */
  static String text(String what, @Nullable Object json) {
    if (json instanceof String || json instanceof Long) {
      return json.toString();
    }
    throw Problem.badRequest(what + " must be a string");
  }

  /** Refuses a text that is too long to be anything but content, before any work is done on it. */
  static String line(String what, String text) {
    return Problem.unlessValid(() -> Spelling.limited(what, text));
  }

  Optional<String> text(String field) {
    return Optional.ofNullable(values.get(field)).map(json -> text(field, json));
  }

  /** The value, unless it is blank, as a form leaves a field that nobody filled in. */
  Optional<Object> filled(String field) {
    return Optional.ofNullable(values.get(field))
        .filter(json -> !(json instanceof String text && Spelling.trim(text).isEmpty()));
  }

  /** The text of a {@link #filled} field, without surrounding space. */
  public Optional<String> trimmed(String field) {
    return filled(field).map(json -> line(field, Spelling.trim(text(field, json))));
  }

  /** A {@link #trimmed} field that must be there. */
  public String required(String field) {
    return trimmed(field).orElseThrow(() -> Problem.badRequest(field + " is required"));
  }

  /** Reads a {@link #trimmed} field by a parser whose refusal is fit to show. */
  <T> Optional<T> parsed(String field, Function<String, T> parser) {
    return Problem.unlessValid(() -> trimmed(field).map(parser));
  }

  /** Whether the field is true. An absent one is not. */
  boolean flag(String field) {
    try {
      return filled(field).map(json -> Spelling.flag(Spelling.trim(literal(json)))).orElse(false);
    } catch (IllegalArgumentException e) {
      throw Problem.badRequest(field + " must be true or false");
    }
  }

  /** One of these constants, by its name in any letter case. */
  <E extends Enum<E>> Optional<E> choice(String field, E[] constants) {
    List<String> names =
        Stream.of(constants)
            .map(it -> it.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toList();
    return trimmed(field).map(typed -> constants[names.indexOf(match(typed, names, field))]);
  }

  Optional<Instant> moment(String field) {
    return Problem.unlessValid(
        () -> filled(field).map(json -> TimeText.moment(field, literal(json))));
  }

  /** The items of a list, or a lone value as a list of one. */
  List<?> items(String field) {
    return filled(field).<List<?>>map(Fields::itemsOf).orElse(List.of());
  }

  static List<?> itemsOf(Object json) {
    return json instanceof List<?> list ? list : List.of(json);
  }

  /** The entries of a field that is an object, or absent. */
  Map<String, @Nullable Object> entries(String field) {
    return object(field, filled(field).orElse(Map.of()));
  }

  private static String match(String name, List<String> known, String kind) {
    if (known.contains(name)) {
      return name;
    }
    String shown = Spelling.oneLine(name, SHOWN_NAME);
    String folded = Spelling.fold(shown);
    for (String field : known) {
      if (Spelling.fold(field).equals(folded)) {
        return field;
      }
    }
    throw Problem.badRequest(
        "'" + shown + "' is not a " + kind + "; " + Spelling.hint(name, known));
  }

  /** A value as it was typed. A list or an object has no text, and may be very large. */
  private static String literal(Object json) {
    return json instanceof List || json instanceof Map
        ? ""
        : json instanceof BigDecimal number ? number.toPlainString() : json.toString();
  }
}

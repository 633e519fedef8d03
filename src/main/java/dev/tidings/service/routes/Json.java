package dev.tidings.service.routes;

import dev.tidings.Attachment;
import dev.tidings.Message;
import dev.tidings.Priority;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import jakarta.json.spi.JsonProvider;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A JSON object in the making, which takes Java's values as they are. */
public final class Json {
  /** Kept, because each static call on {@link jakarta.json.Json} looks the provider up again. */
  private static final JsonProvider PROVIDER = JsonProvider.provider();

  private static final Pattern WORD_START = Pattern.compile("-(.)");

  private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

  /**
   * A record is an object of its components, collections and maps keep their shape, an enum is its
   * name in lower case with hyphens, and the rest is text.
   */
  public static JsonValue of(@Nullable Object value) {
    if (value == null) {
      return JsonValue.NULL;
    } else if (value instanceof Json object) {
      return of(object.members);
    } else if (value instanceof Message message) {
      return of(message(message));
    } else if (value instanceof Record record) {
      return of(fields(record));
    } else if (value instanceof Map<?, ?> map) {
      JsonObjectBuilder object = PROVIDER.createObjectBuilder();
      map.forEach((key, member) -> object.add(fieldName(key), of(member)));
      return object.build();
    } else if (value instanceof Collection<?> items) {
      JsonArrayBuilder array = PROVIDER.createArrayBuilder();
      items.forEach(item -> array.add(of(item)));
      return array.build();
    } else if (value instanceof Boolean flag) {
      return flag ? JsonValue.TRUE : JsonValue.FALSE;
    } else if (value instanceof Number) {
      return PROVIDER.createValue(new BigDecimal(value.toString()));
    }
    return PROVIDER.createValue(text(value));
  }

  /** The components of these records in one object. */
  static Json fields(Record... records) {
    Json json = new Json();
    for (Record record : records) {
      for (RecordComponent component : record.getClass().getRecordComponents()) {
        try {
          json.with(component.getName(), component.getAccessor().invoke(record));
        } catch (ReflectiveOperationException e) {
          throw new IllegalStateException(e);
        }
      }
    }
    return json;
  }

  static Json id(String id) {
    return new Json().with("id", id);
  }

  public Json with(String name, @Nullable Object value) {
    members.put(name, value);
    return this;
  }

  /** Adds a list, with each item as {@code shown} makes it. */
  <T> Json with(String name, List<T> items, Function<T, Json> shown) {
    return with(name, items.stream().map(shown).toList());
  }

  /** Adds the value, unless it is null, false or empty. */
  Json withAny(String name, @Nullable Object value) {
    return value == null || List.of(false, List.of(), Map.of()).contains(value)
        ? this
        : with(name, value);
  }

  Json without(String name) {
    members.remove(name);
    return this;
  }

  /** The parts that it has. Attachments are listed without their content. */
  private static Json message(Message message) {
    Locale locale = message.locale();
    return new Json()
        .withAny("to", message.to())
        .withAny("cc", message.cc())
        .withAny("bcc", message.bcc())
        .withAny("replyTo", message.replyTo())
        .withAny("subject", message.subject())
        .withAny("text", message.text())
        .withAny("html", message.html())
        .withAny("data", message.data())
        .withAny("payload", message.payload())
        .withAny("headers", message.headers())
        .withAny("attachments", message.attachments().stream().map(Json::attachment).toList())
        .withAny("template", message.template())
        .withAny("locale", locale == null ? null : locale.toLanguageTag())
        .withAny("key", message.key())
        .withAny("expiresIn", message.expiresIn())
        .withAny("notBefore", message.notBefore())
        .withAny("priority", message.priority() == Priority.NORMAL ? null : message.priority())
        .withAny("person", message.person())
        .withAny("about", message.about())
        .withAny("replaces", message.replaces())
        .withAny("inOrder", message.inOrder());
  }

  private static Json attachment(Attachment it) {
    return new Json()
        .with("name", it.name())
        .with("contentType", it.contentType())
        .with("size", it.size());
  }

  /** An enum as a key is in camel case, like the other fields. */
  private static String fieldName(Object key) {
    return key instanceof Enum<?>
        ? WORD_START.matcher(text(key)).replaceAll(it -> it.group(1).toUpperCase(Locale.ROOT))
        : key.toString();
  }

  private static String text(Object value) {
    return value instanceof Enum<?> constant
        ? constant.name().toLowerCase(Locale.ROOT).replace('_', '-')
        : value.toString();
  }
}

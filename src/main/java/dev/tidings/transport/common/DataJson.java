package dev.tidings.transport.common;

import jakarta.json.JsonBuilderFactory;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.json.spi.JsonProvider;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message's data as JSON, and back, through the server's JSON-P. Entries keep their order. */
public final class DataJson {

  /** Found once: each static method of {@code jakarta.json.Json} searches the class path anew. */
  public static final JsonProvider PROVIDER = findProvider();

  private static final JsonBuilderFactory BUILDERS = PROVIDER.createBuilderFactory(Map.of());

  private DataJson() {}

  /** The JSON text of a map of the values that {@link dev.tidings.Message#data()} lists. */
  public static String write(Map<String, ? extends @Nullable Object> data) {
    return object(data).toString();
  }

  /** The same as an object. */
  public static JsonObject object(Map<String, ? extends @Nullable Object> data) {
    return BUILDERS.createObjectBuilder(new LinkedHashMap<>(data)).build();
  }

  /** One value of the data as JSON. */
  public static JsonValue value(@Nullable Object value) {
    return BUILDERS.createArrayBuilder(Collections.singleton(value)).build().get(0);
  }

  /** A string as it is, and any other value of the data as its JSON text. */
  public static String text(@Nullable Object value) {
    return value instanceof String text ? text : value(value).toString();
  }

  /** The data that an object holds, for {@link dev.tidings.Message.Builder#data(Map)}. */
  public static Map<String, @Nullable Object> read(JsonObject object) {
    Map<String, @Nullable Object> data = new LinkedHashMap<>();
    object.forEach((name, value) -> data.put(name, plain(value)));
    return data;
  }

  private static @Nullable Object plain(JsonValue value) {
    return switch (value.getValueType()) {
      case OBJECT -> read(value.asJsonObject());
      case ARRAY -> value.asJsonArray().stream().map(DataJson::plain).toList();
      case STRING -> ((JsonString) value).getString();
      case NUMBER -> number((JsonNumber) value);
      case TRUE -> true;
      case FALSE -> false;
      case NULL -> null;
    };
  }

  private static Object number(JsonNumber number) {
    if (number.isIntegral() && number.bigIntegerValue().bitLength() < Long.SIZE) {
      return number.longValue();
    }
    return number.bigDecimalValue();
  }

  /** JSON-P searches the context class loader, and a sender's thread may not have the server's. */
  private static JsonProvider findProvider() {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(DataJson.class.getClassLoader());
    try {
      return JsonProvider.provider();
    } finally {
      thread.setContextClassLoader(before);
    }
  }
}

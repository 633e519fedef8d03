package dev.tidings.manage.jmx;

import dev.tidings.manage.SettingsText;
import dev.tidings.text.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanNotificationInfo;
import javax.management.MBeanOperationInfo;
import javax.management.NotificationBroadcasterSupport;
import javax.management.ReflectionException;
import javax.management.openmbean.OpenMBeanAttributeInfoSupport;
import javax.management.openmbean.OpenMBeanOperationInfoSupport;
import javax.management.openmbean.OpenMBeanParameterInfo;
import javax.management.openmbean.OpenMBeanParameterInfoSupport;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import org.jspecify.annotations.Nullable;

/**
 * An MBean made from a table of attributes and operations, for a client that has none of our
 * classes: only open types and the JDK's exceptions leave it. Whatever the client passes in arrives
 * as trimmed text. The table is filled before the bean is registered.
 */
abstract class OpenBean extends NotificationBroadcasterSupport implements DynamicMBean {
  static final int PAGE = 100;

  private final String description;
  private final Map<String, Value> attributes = new LinkedHashMap<>();
  private final Map<String, Operation> operations = new LinkedHashMap<>();

  private record Value(
      MBeanAttributeInfo info, Supplier<?> getter, @Nullable Consumer<String> setter) {}

  private record Operation(
      MBeanOperationInfo info, Function<List<String>, ? extends @Nullable Object> body) {}

  OpenBean(String description, MBeanNotificationInfo... notifications) {
    super(notifications);
    this.description = description;
  }

  /** An argument that may be left out. JConsole fills a text field with the name of its type. */
  static @Nullable String given(String argument) {
    return argument.isEmpty() || argument.equals("String") ? null : argument;
  }

  final void attribute(
      String name,
      OpenType<?> type,
      String description,
      Supplier<?> getter,
      @Nullable Consumer<String> setter) {
    var info =
        new OpenMBeanAttributeInfoSupport(name, description, type, true, setter != null, false);
    attributes.put(name, new Value(info, getter, setter));
  }

  final <T> void table(String name, String description, Table<T> table, Supplier<List<T>> rows) {
    attribute(name, table.type(), description, () -> table.of(rows.get()), null);
  }

  /** Begins an operation that changes nothing. */
  final Declaration query(String name, String description) {
    return new Declaration(name, description, MBeanOperationInfo.INFO);
  }

  /** Begins an operation that changes something. */
  final Declaration action(String name, String description) {
    return new Declaration(name, description, MBeanOperationInfo.ACTION_INFO);
  }

  @Override
  public final MBeanInfo getMBeanInfo() {
    return new MBeanInfo(
        getClass().getName(),
        description,
        attributes.values().stream().map(Value::info).toArray(MBeanAttributeInfo[]::new),
        null,
        operations.values().stream().map(Operation::info).toArray(MBeanOperationInfo[]::new),
        getNotificationInfo());
  }

  @Override
  public final Object getAttribute(String name) throws AttributeNotFoundException {
    Value value = attributes.get(name);
    if (value == null) {
      throw new AttributeNotFoundException("There is no attribute " + name);
    }
    return value.getter().get();
  }

  @Override
  public final void setAttribute(Attribute attribute) throws AttributeNotFoundException {
    Value value = attributes.get(attribute.getName());
    if (value == null || value.setter() == null) {
      throw new AttributeNotFoundException("There is no writable attribute " + attribute.getName());
    }
    try {
      value.setter().accept(text(attribute.getValue()));
    } catch (RuntimeException e) {
      throw plain(e);
    }
  }

  @Override
  public final AttributeList getAttributes(String[] names) {
    AttributeList found = new AttributeList();
    for (String name : names) {
      Value value = attributes.get(name);
      if (value != null) {
        found.add(new Attribute(name, value.getter().get()));
      }
    }
    return found;
  }

  @Override
  public final AttributeList setAttributes(AttributeList wanted) {
    List<String> set = new ArrayList<>();
    for (Attribute attribute : wanted.asList()) {
      try {
        setAttribute(attribute);
        set.add(attribute.getName());
      } catch (AttributeNotFoundException | IllegalArgumentException | IllegalStateException e) {
        // JMX reports a refusal here by leaving the attribute out of the answer.
      }
    }
    return getAttributes(set.toArray(String[]::new));
  }

  @Override
  public final @Nullable Object invoke(
      String name, Object @Nullable [] arguments, String @Nullable [] signature)
      throws ReflectionException {
    List<String> texts =
        arguments == null ? List.of() : Arrays.stream(arguments).map(OpenBean::text).toList();
    Operation operation = operations.get(name);
    if (operation == null || operation.info().getSignature().length != texts.size()) {
      String problem = "There is no operation " + name + " of " + texts.size() + " parameters";
      throw new ReflectionException(new NoSuchMethodException(problem), problem);
    }
    try {
      return operation.body().apply(texts);
    } catch (RuntimeException e) {
      throw plain(e);
    }
  }

  private static String text(@Nullable Object value) {
    String text = Objects.toString(value, "");
    if (text.length() > SettingsText.MAX_LENGTH) {
      throw new IllegalArgumentException(
          "A value is longer than " + SettingsText.MAX_LENGTH + " characters");
    }
    return Spelling.trim(text);
  }

  /** The same text in a class that every client has, and with no cause, whose class it may lack. */
  private static RuntimeException plain(RuntimeException e) {
    String text = Objects.requireNonNullElse(e.getMessage(), e.getClass().getName());
    return e instanceof IllegalArgumentException
        ? new IllegalArgumentException(text)
        : new IllegalStateException(text);
  }

  /** An operation in the making. The method that takes its body adds it to the bean. */
  final class Declaration {
    private final String name;
    private final String description;
    private final int impact;
    private final List<OpenMBeanParameterInfo> parameters = new ArrayList<>();

    private Declaration(String name, String description, int impact) {
      this.name = name;
      this.description = description;
      this.impact = impact;
    }

    Declaration parameter(String name, String description) {
      parameters.add(new OpenMBeanParameterInfoSupport(name, description, SimpleType.STRING));
      return this;
    }

    Declaration paged() {
      return parameter("after", "Empty for the first page, else the last id of the page before");
    }

    void runs(Consumer<List<String>> body) {
      returns(
          SimpleType.VOID,
          arguments -> {
            body.accept(arguments);
            return null;
          });
    }

    <T> void row(Table<T> table, Function<List<String>, T> body) {
      returns(table.type().getRowType(), body.andThen(table::row));
    }

    <T> void rows(Table<T> table, Function<List<String>, List<T>> body) {
      returns(table.type(), body.andThen(table::of));
    }

    void returns(OpenType<?> type, Function<List<String>, ? extends @Nullable Object> body) {
      var signature = parameters.toArray(OpenMBeanParameterInfo[]::new);
      int effect = type.equals(SimpleType.VOID) ? MBeanOperationInfo.ACTION : impact;
      var info = new OpenMBeanOperationInfoSupport(name, description, signature, type, effect);
      operations.put(name, new Operation(info, body));
    }
  }
}

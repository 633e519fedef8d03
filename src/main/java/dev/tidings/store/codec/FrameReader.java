package dev.tidings.store.codec;

import dev.tidings.engine.store.UnreadableMessageException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a {@link FrameWriter} wrote, and frames of version 1, whose fields have no lengths.
 */
public final class FrameReader {
  private final ByteBuffer in;
  private final boolean hasLengths;
  private int fieldTag;
  private int fieldEnd;

  private FrameReader(ByteBuffer in, boolean hasLengths) {
    this.in = in;
    this.hasLengths = hasLengths;
  }

  /**
   * Checks the frame, and reads its content.
   *
   * @throws UnreadableMessageException if it is damaged, or of an unknown version
   */
  public static <T> T read(byte[] frame, Function<FrameReader, T> content) {
    int end = frame.length - Integer.BYTES;
    if (end < 1) {
      throw new UnreadableMessageException("The stored message is damaged: it is cut short");
    }
    CRC32C checksum = new CRC32C();
    checksum.update(frame, 0, end);
    if ((int) checksum.getValue() != ByteBuffer.wrap(frame).getInt(end)) {
      throw new UnreadableMessageException("The stored message is damaged: its checksum is wrong");
    }
    if (frame[0] < 1 || frame[0] > FrameWriter.VERSION) {
      throw new UnreadableMessageException(
          "The stored message has version " + frame[0] + ", which this release cannot read");
    }
    try {
      return content.apply(new FrameReader(ByteBuffer.wrap(frame, 1, end - 1), frame[0] > 1));
    } catch (RuntimeException e) {
      // Not chained, since its text may quote the content.
      throw new UnreadableMessageException("The stored message has a part of an unknown form");
    }
  }

  /** Moves to the next field, past what was not read of this one. False at the frame's end. */
  boolean nextField() {
    in.position(Math.max(in.position(), fieldEnd));
    if (!in.hasRemaining()) {
      return false;
    }
    fieldTag = tag();
    fieldEnd = hasLengths ? length() + in.position() : 0;
    return true;
  }

  int fieldTag() {
    return fieldTag;
  }

  private byte tag() {
    return in.get();
  }

  long number() {
    return in.getLong();
  }

  int integer() {
    return Math.toIntExact(number());
  }

  Instant time() {
    return Instant.ofEpochMilli(number());
  }

  /** A value that is true or false. */
  boolean flag() {
    return Boolean.TRUE.equals(value());
  }

  /** A value that is a text, or null. */
  @Nullable String textOrNull() {
    return (String) value();
  }

  byte[] bytes() {
    byte[] bytes = new byte[length()];
    in.get(bytes);
    return bytes;
  }

  String text() {
    return new String(bytes(), StandardCharsets.UTF_8);
  }

  /** A value that is a list of texts. */
  List<String> texts() {
    expect(FrameWriter.LIST);
    List<String> texts = new ArrayList<>();
    for (int left = length(); left > 0; left--) {
      texts.add(textValue());
    }
    return texts;
  }

  /** A value that is a map of texts. */
  public Map<String, String> textMap() {
    expect(FrameWriter.MAP);
    Map<String, String> texts = new LinkedHashMap<>();
    for (int left = length(); left > 0; left--) {
      texts.put(text(), textValue());
    }
    return texts;
  }

  /** A value that is a map of any values. */
  Map<String, @Nullable Object> data() {
    expect(FrameWriter.MAP);
    return entries();
  }

  private String textValue() {
    expect(FrameWriter.TEXT);
    return text();
  }

  private @Nullable Object value() {
    return switch (tag()) {
      case FrameWriter.NULL -> null;
      case FrameWriter.FALSE -> false;
      case FrameWriter.TRUE -> true;
      case FrameWriter.LONG -> number();
      case FrameWriter.DECIMAL -> new BigDecimal(text());
      case FrameWriter.TEXT -> text();
      case FrameWriter.LIST -> items();
      case FrameWriter.MAP -> entries();
      default -> throw new IllegalArgumentException("Unknown type");
    };
  }

  private List<@Nullable Object> items() {
    List<@Nullable Object> items = new ArrayList<>();
    for (int left = length(); left > 0; left--) {
      items.add(value());
    }
    return items;
  }

  private Map<String, @Nullable Object> entries() {
    Map<String, @Nullable Object> entries = new LinkedHashMap<>();
    for (int left = length(); left > 0; left--) {
      entries.put(text(), value());
    }
    return entries;
  }

  private void expect(byte type) {
    if (tag() != type) {
      throw new IllegalArgumentException("Wrong type");
    }
  }

  private int length() {
    int length = in.getInt();
    if (length < 0 || length > in.remaining()) {
      throw new IllegalArgumentException("Wrong length");
    }
    return length;
  }
}

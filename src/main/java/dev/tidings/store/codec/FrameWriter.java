package dev.tidings.store.codec;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Writes the stored form of a value: a version byte, fields, and the CRC-32C of both. A field is a
 * tag, a length and its content. Numbers are big-endian, and text is UTF-8 after its length.
 */
public final class FrameWriter {
  static final byte VERSION = 2;

  static final byte NULL = 0;
  static final byte FALSE = 1;
  static final byte TRUE = 2;
  static final byte LONG = 3;
  static final byte DECIMAL = 4;
  static final byte TEXT = 5;
  static final byte LIST = 6;
  static final byte MAP = 7;

  private ByteBuffer out = ByteBuffer.allocate(512).put(VERSION);

  private FrameWriter() {}

  public static <T> byte[] write(Form<T> form, T value) {
    FrameWriter out = new FrameWriter();
    form.write(value, out);
    return out.finish();
  }

  /** A field of whatever {@code content} writes. */
  FrameWriter group(int tag, Consumer<FrameWriter> content) {
    int start = room(1 + Integer.BYTES).put((byte) tag).putInt(0).position();
    content.accept(this);
    out.putInt(start - Integer.BYTES, out.position() - start);
    return this;
  }

  /** A field of one text, unless that is null. */
  FrameWriter field(int tag, @Nullable String text) {
    return text == null ? this : group(tag, it -> it.text(text));
  }

  /** A field of a list, unless that is empty. */
  FrameWriter field(int tag, List<String> texts) {
    return texts.isEmpty() ? this : group(tag, it -> it.value(texts));
  }

  /** A field of a map, unless that is empty. */
  FrameWriter field(int tag, Map<String, ? extends @Nullable Object> map) {
    return map.isEmpty() ? this : group(tag, it -> it.value(map));
  }

  /** A field of one number, unless that is 0. */
  FrameWriter field(int tag, long number) {
    return number == 0 ? this : group(tag, it -> it.number(number));
  }

  /** An empty field, if {@code set}. */
  FrameWriter flag(int tag, boolean set) {
    return set ? group(tag, it -> {}) : this;
  }

  private FrameWriter tag(byte tag) {
    room(1).put(tag);
    return this;
  }

  FrameWriter number(long number) {
    room(Long.BYTES).putLong(number);
    return this;
  }

  FrameWriter time(Instant time) {
    return number(time.toEpochMilli());
  }

  FrameWriter bytes(byte[] bytes) {
    room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
    return this;
  }

  FrameWriter text(String text) {
    return bytes(text.getBytes(StandardCharsets.UTF_8));
  }

  /** Any value that a message's data may hold. */
  FrameWriter value(@Nullable Object value) {
    if (value == null) {
      tag(NULL);
    } else if (value instanceof Boolean flag) {
      tag(flag ? TRUE : FALSE);
    } else if (value instanceof Long number) {
      tag(LONG).number(number);
    } else if (value instanceof BigDecimal number) {
      tag(DECIMAL).text(number.toString());
    } else if (value instanceof List<?> items) {
      tag(LIST).room(Integer.BYTES).putInt(items.size());
      items.forEach(this::value);
    } else if (value instanceof Map<?, ?> map) {
      tag(MAP).room(Integer.BYTES).putInt(map.size());
      map.forEach((name, item) -> text(String.valueOf(name)).value(item));
    } else {
      tag(TEXT).text((String) value);
    }
    return this;
  }

  @SuppressWarnings("ByteBufferBackingArray") // The buffer is always one that was allocated here.
  private byte[] finish() {
    CRC32C checksum = new CRC32C();
    checksum.update(out.array(), 0, out.position());
    room(Integer.BYTES).putInt((int) checksum.getValue());
    return Arrays.copyOf(out.array(), out.position());
  }

  private ByteBuffer room(int bytes) {
    if (out.remaining() < bytes) {
      out = ByteBuffer.allocate(out.capacity() * 3 / 2 + bytes).put(out.flip());
    }
    return out;
  }
}

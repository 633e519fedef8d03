package dev.tidings.engine.lifecycle;

import dev.tidings.text.Addresses;
import dev.tidings.text.Spelling;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.stream.Stream;

/** The digests by which rows are found without the text that they stand for. */
public final class Digests {
  private Digests() {}

  /** Of a message's key. Any two texts differ, even those that are no valid Unicode. */
  public static byte[] ofKey(String app, String notifier, String key) {
    return sha256(app + "/" + notifier + '\0' + key);
  }

  /** Of a recipient, however it is typed. */
  public static String ofAddress(String address) {
    return brief("to\0" + Addresses.normalise(address));
  }

  /** Those that a recipient may be stored under. Format 2 took a URL just as it was typed. */
  static Stream<String> ofStoredAddress(String address) {
    String typed = Normalizer.normalize(Spelling.trim(address), Normalizer.Form.NFKC);
    return typed.contains("://")
        ? Stream.of(ofAddress(address), brief("to\0" + typed))
        : Stream.of(ofAddress(address));
  }

  /** Of an endpoint's key or host. Keys that differ at all are those of different clients. */
  public static String ofEndpoint(String name) {
    return brief("endpoint\0" + Spelling.trim(name));
  }

  /** Of the key under which a notifier's provider has taken a part of a message. */
  public static String ofSubmission(String notifier, String key) {
    return brief("provider\0" + notifier + '\0' + key);
  }

  /** Of a text that messages are looked up by. {@code kind} keeps a person apart from a matter. */
  public static String ofLabel(String kind, String text) {
    return brief(kind + '\0' + text);
  }

  /** 96 bits, so that no two of a billion are likely to be equal. */
  private static String brief(String text) {
    return HexFormat.of().formatHex(sha256(text), 0, 12);
  }

  private static byte[] sha256(String text) {
    byte[] units = new byte[Character.BYTES * text.length()];
    ByteBuffer.wrap(units).asCharBuffer().put(text);
    return sha256(units);
  }

  public static byte[] sha256(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }
}

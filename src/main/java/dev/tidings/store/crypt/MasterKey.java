package dev.tidings.store.crypt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.engine.lifecycle.Digests;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** One of the configured keys. Each purpose has a key of its own, derived from it. Thread-safe. */
final class MasterKey {
  static final int FINGERPRINT_BYTES = 8;

  private final String fingerprint;
  private final Pool<Mac> derivations;
  private final Pool<Mac> lookups;

  MasterKey(byte[] key) {
    fingerprint = HexFormat.of().formatHex(Digests.sha256(key), 0, FINGERPRINT_BYTES);
    derivations = macs(key);
    lookups = macs(derive("lookup"));
  }

  String fingerprint() {
    return fingerprint;
  }

  /** 32 bytes. Stores depend on the texts of the purposes, so those never change. */
  byte[] derive(String purpose) {
    return derivations.use(mac -> mac.doFinal(("tidings " + purpose).getBytes(UTF_8)));
  }

  /** The keyed form of a digest in hex, of the same length. */
  String digest(String plain) {
    byte[] keyed = lookups.use(mac -> mac.doFinal(plain.getBytes(UTF_8)));
    return HexFormat.of().formatHex(keyed, 0, plain.length() / 2);
  }

  private static Pool<Mac> macs(byte[] key) {
    SecretKeySpec spec = new SecretKeySpec(key, "HmacSHA256");
    return new Pool<>(
        () -> {
          Mac mac = Mac.getInstance(spec.getAlgorithm());
          mac.init(spec);
          return mac;
        });
  }
}

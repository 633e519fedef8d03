package dev.tidings.engine;

import dev.tidings.engine.store.Store;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Signs ids with a key that is made at the first use and kept in the store. Each notifier has its
 * own, so a fallback does not take a report on the first attempt for one on its own. Thread-safe.
 */
final class IdSigner {
  private static final String PROPERTY = "signing-key";
  private static final String ALGORITHM = "HmacSHA256";
  private static final int SIGNATURE_BYTES = 16;

  private final Store store;
  private volatile @Nullable SecretKeySpec key;

  IdSigner(Store store) {
    this.store = store;
  }

  String signed(String id) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key());
      byte[] signature = mac.doFinal(id.getBytes(StandardCharsets.UTF_8));
      return id + "." + HexFormat.of().formatHex(signature, 0, SIGNATURE_BYTES);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
    }
  }

  private SecretKeySpec key() {
    SecretKeySpec known = key;
    if (known == null) {
      known = new SecretKeySpec(store.settings().secret(PROPERTY), ALGORITHM);
      key = known;
    }
    return known;
  }
}

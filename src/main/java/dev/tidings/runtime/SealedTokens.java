package dev.tidings.runtime;

import dev.tidings.engine.store.SettingStore;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Makes texts into tokens for URLs, which nobody can read, change or guess. The key is made at the
 * first use and kept in the store, so any node opens any other's tokens. Thread-safe.
 */
final class SealedTokens {
  private static final String PROPERTY = "token-key";
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;
  private static final int MAX_TOKEN = 2000;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final SettingStore store;
  private volatile @Nullable SecretKeySpec key;

  /** A token opens only for the purpose that it was made for. */
  enum Purpose {
    RECEIPT,
    UNSUBSCRIBE
  }

  SealedTokens(SettingStore store) {
    this.store = store;
  }

  /** No part may hold a line break. */
  String seal(Purpose purpose, String... parts) {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    try {
      byte[] sealed =
          cipher(Cipher.ENCRYPT_MODE, purpose, nonce)
              .doFinal(String.join("\n", parts).getBytes(StandardCharsets.UTF_8));
      byte[] token = Arrays.copyOf(nonce, NONCE_BYTES + sealed.length);
      System.arraycopy(sealed, 0, token, NONCE_BYTES, sealed.length);
      return Base64.getUrlEncoder().withoutPadding().encodeToString(token);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has AES-GCM", e);
    }
  }

  /** The parts; empty for any text that this store has not sealed for this purpose. */
  Optional<List<String>> open(Purpose purpose, String token) {
    try {
      byte[] bytes = Base64.getUrlDecoder().decode(token.length() > MAX_TOKEN ? "" : token);
      if (bytes.length < NONCE_BYTES + TAG_BITS / Byte.SIZE) {
        return Optional.empty();
      }
      byte[] text =
          cipher(Cipher.DECRYPT_MODE, purpose, Arrays.copyOf(bytes, NONCE_BYTES))
              .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES);
      return Optional.of(List.of(new String(text, StandardCharsets.UTF_8).split("\n", -1)));
    } catch (IllegalArgumentException | GeneralSecurityException e) {
      return Optional.empty();
    }
  }

  private Cipher cipher(int mode, Purpose purpose, byte[] nonce) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key(), new GCMParameterSpec(TAG_BITS, nonce));
    cipher.updateAAD(purpose.name().getBytes(StandardCharsets.UTF_8));
    return cipher;
  }

  private SecretKeySpec key() {
    SecretKeySpec known = key;
    if (known == null) {
      known = new SecretKeySpec(store.secret(PROPERTY), "AES");
      key = known;
    }
    return known;
  }
}

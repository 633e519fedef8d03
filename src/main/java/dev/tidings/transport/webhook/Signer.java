package dev.tidings.transport.webhook;

import static dev.tidings.transport.common.TextSetting.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.spi.Setting;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Makes the Standard Webhooks headers, with one signature for each secret. */
final class Signer {
  static final Signer UNSIGNED = new Signer(List.of());

  static final Setting<Signer> SECRET =
      Setting.of(
              "Secret",
              "whsec_ and a key of at least 16 bytes in Base64, as from 'openssl rand -base64 32',"
                  + " or a list of these",
              Signer::parse)
          .secret();

  /** A shorter key can be found by trying, from one signed request. */
  private static final int MIN_KEY_BYTES = 16;

  private static final String ALGORITHM = "HmacSHA256";
  private static final Pattern SEPARATOR = Pattern.compile("[\\h\\v,;]+");

  private final List<SecretKeySpec> keys;

  private Signer(List<SecretKeySpec> keys) {
    this.keys = keys;
  }

  Map<String, String> headers(String id, Instant now, byte[] body) {
    String timestamp = Long.toString(now.getEpochSecond());
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("webhook-id", id);
    headers.put("webhook-timestamp", timestamp);
    if (!keys.isEmpty()) {
      byte[] prefix = (id + "." + timestamp + ".").getBytes(UTF_8);
      headers.put(
          "webhook-signature",
          keys.stream().map(key -> sign(key, prefix, body)).collect(Collectors.joining(" ")));
    }
    return headers;
  }

  private static String sign(SecretKeySpec key, byte[] prefix, byte[] body) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      mac.update(prefix);
      return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(body));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM cannot sign with " + ALGORITHM, e);
    }
  }

  static Signer parse(String secrets) {
    List<SecretKeySpec> keys =
        SEPARATOR
            .splitAsStream(secrets)
            .map(secret -> Base64.getDecoder().decode(secret.replaceFirst("^whsec_", "")))
            .map(key -> new SecretKeySpec(key, ALGORITHM))
            .toList();
    require(!keys.isEmpty());
    keys.forEach(key -> require(key.getEncoded().length >= MIN_KEY_BYTES));
    return new Signer(keys);
  }
}

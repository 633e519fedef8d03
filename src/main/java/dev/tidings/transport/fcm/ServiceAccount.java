package dev.tidings.transport.fcm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.spi.Setting;
import dev.tidings.transport.common.DataJson;
import dev.tidings.transport.common.KeyFiles;
import dev.tidings.transport.common.TextSetting;
import dev.tidings.transport.httpclient.AccessTokens;
import dev.tidings.transport.httpclient.JsonPart;
import dev.tidings.transport.httpclient.Request;
import dev.tidings.transport.httpclient.WebUrl;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A Google service account, from its JSON key file.
 *
 * @param projectId empty if the file names none, as is {@code keyId}
 */
record ServiceAccount(
    String email, String projectId, String keyId, PrivateKey key, WebUrl tokenUrl) {
  private static final String KEY_FILE =
      "a service account's JSON key, with client_email, private_key and token_uri";

  static final Setting<Path> FILE =
      Setting.of("CredentialsFile", "the path of " + KEY_FILE, Path::of)
          .shownAs(text -> text.contains("{") ? Setting.MASK : text);
  static final Setting<ServiceAccount> TEXT =
      Setting.of("Credentials", KEY_FILE, ServiceAccount::parse).secret();

  private static final String SCOPE = "https://www.googleapis.com/auth/firebase.messaging";
  private static final String GRANT_TYPE = "urn:ietf:params:oauth:grant-type:jwt-bearer";
  private static final Duration LONGEST_ASSERTION = Duration.ofHours(1);

  /** Exchanges a signed JWT for an access token, by RFC 7523. */
  AccessTokens.Grant grant(WebUrl url) {
    return (client, now, deadline) -> {
      String form = "grant_type=" + WebUrl.encode(GRANT_TYPE) + "&assertion=" + assertion(now);
      return client.call(
          new Request("POST", url).body(Request.FORM, form.getBytes(UTF_8)), deadline);
    };
  }

  private String assertion(Instant now) {
    Map<String, Object> header = new LinkedHashMap<>(Map.of("alg", "RS256", "typ", "JWT"));
    if (!keyId.isEmpty()) {
      header.put("kid", keyId);
    }
    Map<String, Object> claims =
        Map.of(
            "iss",
            email,
            "scope",
            SCOPE,
            "aud",
            tokenUrl.origin() + tokenUrl.path(),
            "iat",
            now.getEpochSecond(),
            "exp",
            now.plus(LONGEST_ASSERTION).getEpochSecond());
    String content = encode(header) + "." + encode(claims);
    try {
      Signature signature = Signature.getInstance("SHA256withRSA");
      signature.initSign(key);
      signature.update(content.getBytes(UTF_8));
      return content + "." + encode(signature.sign());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM cannot sign with RS256", e);
    }
  }

  /** Leaves the key out. */
  @Override
  public String toString() {
    return email;
  }

  private static ServiceAccount parse(String json) {
    JsonPart file = JsonPart.parse(json);
    String email = file.get("client_email").text();
    TextSetting.require(!email.isEmpty());
    return new ServiceAccount(
        email,
        file.get("project_id").text(),
        file.get("private_key_id").text(),
        KeyFiles.privateKey("RSA", file.get("private_key").text()),
        WebUrl.parse(file.get("token_uri").text()));
  }

  private static String encode(Map<String, Object> part) {
    return encode(DataJson.write(part).getBytes(UTF_8));
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}

package dev.tidings.transport.httpclient;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.jspecify.annotations.Nullable;

/** A request that is being put together. A header replaces an earlier one of the same name. */
public final class Request {
  public static final String JSON = "application/json";
  public static final String FORM = "application/x-www-form-urlencoded";

  private final String method;
  private final WebUrl url;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private byte @Nullable [] body;
  private Charset answerCharset = UTF_8;

  /** Starts a request. User info in the URL becomes Basic authentication. */
  public Request(String method, WebUrl url) {
    this.method = method;
    this.url = url;
    url.login().ifPresent(login -> headers.put("Authorization", login.basic()));
  }

  public Request header(String name, String value) {
    headers.put(name, value);
    return this;
  }

  public Request bearer(String token) {
    return header("Authorization", "Bearer " + token);
  }

  public Request headers(Map<String, String> more) {
    headers.putAll(more);
    return this;
  }

  public Request body(String contentType, byte[] content) {
    body = content;
    return header("Content-Type", contentType);
  }

  /** Sets how to read an answer that names no charset of its own. The default is UTF-8. */
  public Request answeredIn(Charset charset) {
    answerCharset = charset;
    return this;
  }

  Charset answerCharset() {
    return answerCharset;
  }

  WebUrl url() {
    return url;
  }

  /** A new one each time, since a request that was aborted cannot be used again. */
  HttpUriRequestBase build() {
    HttpUriRequestBase request = new HttpUriRequestBase(method, url.uri());
    headers.forEach(request::setHeader);
    if (body != null) {
      request.setEntity(new ByteArrayEntity(body, null));
    }
    return request;
  }
}

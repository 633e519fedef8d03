package dev.tidings.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.transport.common.SmsSettings;
import dev.tidings.transport.httpclient.AuthorizedClient;
import dev.tidings.transport.httpclient.ExtraHeaders;
import dev.tidings.transport.httpclient.Login;
import dev.tidings.transport.httpclient.Request;
import dev.tidings.transport.httpclient.WebUrl;
import java.net.URL;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The shape of a gateway's requests, checked whole when the notifier opens. */
final class Gateway {
  enum Method {
    GET,
    POST,
    PUT
  }

  static final Setting<RequestTemplate> URL =
      Setting.of(
              "Url",
              "an http:// or https:// URL, with any space or # percent-encoded, and placeholders"
                  + " such as {to} only in its path and query",
              RequestTemplate::url)
          .required()
          .shownAs(text -> WebUrl.show(RequestTemplate.withoutPlaceholders(text)));

  /** Not shown, since people paste their keys into it. */
  static final Setting<RequestTemplate> BODY =
      Setting.of(
              "Body",
              "well-formed JSON such as {\"to\":\"{to}\",\"text\":\"{text}\"}, or a percent-encoded"
                  + " form such as to={to}&text={text}",
              RequestTemplate::body)
          .shownAs(text -> Setting.MASK);

  static final Setting<Method> METHOD = Setting.choice("Method", Method.class);

  private final RequestTemplate url;
  private final @Nullable RequestTemplate body;
  private final Method method;
  private final Charset charset;
  private final Placeholders values;
  private final Set<Field> used = EnumSet.noneOf(Field.class);
  private final Map<String, String> headers = new LinkedHashMap<>();

  Gateway(Settings settings) {
    url = settings.get(URL);
    body = settings.find(BODY).orElse(null);
    method = settings.find(METHOD).orElse(body == null ? Method.GET : Method.POST);
    if (method == Method.GET && body != null) {
      throw settings.invalid(METHOD, "is get, which cannot have a Body");
    }
    values = new Placeholders(settings);
    charset = charset(settings);
    if (body != null && !body.fits(charset)) {
      throw settings.invalid(BODY, "has a character that Charset lacks");
    }
    addFields(settings, URL);
    addFields(settings, BODY);
    if (Collections.disjoint(used, Set.of(Field.TO, Field.TO_DIGITS))
        || Collections.disjoint(used, Set.of(Field.TEXT, Field.DATA))) {
      throw settings.invalid(
          URL, "or Body must hold {to} or {toDigits}, and {text} or {data.name}");
    }
    authorization(settings).ifPresent(value -> headers.put("Authorization", value));
    settings.find(ExtraHeaders.SETTING).ifPresent(headers::putAll);
    AuthorizedClient.refuseInClear(
        settings, url.sampleUrl(), Placeholders.PASSWORD, Placeholders.TOKEN);
  }

  boolean takesReceiptUrl() {
    return used.contains(Field.RECEIPT_URL);
  }

  /**
   * The request for a message.
   *
   * @throws InvalidMessageException if the message does not fit the templates
   */
  Request request(Message message, String id, @Nullable Instant expiresAt, String receiptUrl) {
    Function<String, Object> value = name -> values.of(name, message, id, expiresAt, receiptUrl);
    WebUrl target = WebUrl.parse(url.fill(value, charset));
    if (target.climbs()) {
      throw new InvalidMessageException("The message would put '..' into the path of Url");
    }
    Request request = new Request(method.name(), target);
    if (body != null) {
      request.body(body.contentType(charset), body.fill(value, charset).getBytes(charset));
    }
    return request.headers(headers).answeredIn(charset);
  }

  /** Percent-encoding leaves ASCII as it is, so a charset must too. */
  private static Charset charset(Settings settings) {
    Charset charset = settings.get(SmsSettings.CHARSET);
    if (!Arrays.equals("a=1".getBytes(charset), "a=1".getBytes(UTF_8))) {
      throw settings.invalid(
          SmsSettings.CHARSET, "must be one that extends ASCII, such as UTF-8 or ISO-8859-1");
    }
    return charset;
  }

  private void addFields(Settings settings, Setting<RequestTemplate> template) {
    for (String name : settings.find(template).map(RequestTemplate::names).orElse(List.of())) {
      Field field = Field.named(name).orElse(null);
      if (field == null) {
        throw settings.invalid(template, "has an unknown placeholder; " + Field.hint(name));
      }
      Setting<String> source = Placeholders.CONFIGURED.get(field);
      if (source != null && settings.find(source).isEmpty()) {
        throw settings.invalid(
            source, "is not set, but " + template.name() + " has {" + name + "}");
      }
      used.add(field);
    }
  }

  /** A password or a token that no template places goes into the header. */
  private Optional<String> authorization(Settings settings) {
    Optional<String> password =
        settings.find(Placeholders.PASSWORD).filter(unused -> !used.contains(Field.PASSWORD));
    Optional<String> token =
        settings.find(Placeholders.TOKEN).filter(unused -> !used.contains(Field.TOKEN));
    if (password.isPresent() && token.isPresent()) {
      throw settings.invalid(
          Placeholders.TOKEN, "and Password cannot both be the Authorization header");
    } else if (password.isPresent()) {
      AuthorizedClient.refuseBesideTokens(settings, Placeholders.PASSWORD);
      return Optional.of(new Login(settings.get(Placeholders.USERNAME), password.get()).basic());
    } else if (settings.find(Placeholders.USERNAME).isPresent() && !used.contains(Field.USERNAME)) {
      throw settings.invalid(
          Placeholders.USERNAME, "is never sent; set Password, or use {username}");
    } else if (token.isPresent()) {
      AuthorizedClient.refuseBesideTokens(settings, Placeholders.TOKEN);
    }
    return token.map(value -> "Bearer " + value);
  }
}

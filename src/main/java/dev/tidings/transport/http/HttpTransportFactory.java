package dev.tidings.transport.http;

import dev.tidings.spi.AddressKind;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.spi.TransportFactory;
import dev.tidings.transport.common.OfflineTransport;
import dev.tidings.transport.common.SmsSettings;
import dev.tidings.transport.httpclient.AnswerPatterns;
import dev.tidings.transport.httpclient.AuthorizedClient;
import dev.tidings.transport.httpclient.ExtraHeaders;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code http} transport. */
public final class HttpTransportFactory implements TransportFactory {
  /** The placeholders whose values can make a message unfit, beside its number. */
  private static final Set<Field> CONTENT = Set.of(Field.TEXT, Field.DATA);

  @Override
  public List<Setting<?>> settings() {
    return AuthorizedClient.settingsWith(
        Gateway.URL,
        Gateway.BODY,
        Gateway.METHOD,
        Placeholders.FROM,
        Placeholders.USERNAME,
        Placeholders.PASSWORD,
        Placeholders.TOKEN,
        ExtraHeaders.SETTING,
        AnswerPatterns.SUCCESS,
        AnswerPatterns.FAILURE,
        AnswerPatterns.ID,
        GatewayAnswers.REJECTED,
        ReceiptCallbacks.ARRIVED,
        ReceiptCallbacks.NOT_ARRIVED,
        SmsSettings.CHARSET,
        SmsSettings.REGION,
        SmsSettings.COUNTRIES,
        SmsSettings.PREMIUM_NUMBERS,
        SmsSettings.PLAIN_PUNCTUATION,
        Placeholders.MAX_LENGTH,
        Placeholders.MAX_VALIDITY);
  }

  @Override
  public Transport open(TransportContext context) {
    return new HttpTransport(context, openOffline(context));
  }

  @Override
  public Transport openOffline(TransportContext context) {
    Settings settings = context.settings();
    SmsSettings sms = SmsSettings.of(settings);
    Placeholders values = new Placeholders(settings);
    Charset charset = settings.get(SmsSettings.CHARSET);
    List<RequestTemplate> templates =
        Stream.of(Gateway.URL, Gateway.BODY).flatMap(it -> settings.find(it).stream()).toList();
    return new OfflineTransport(
        AddressKind.PHONE,
        message -> {
          String to = sms.recipient(message);
          Function<String, Object> content =
              name ->
                  Field.named(name).filter(CONTENT::contains).isPresent()
                      ? values.of(name, message, "id", null, "")
                      : "";
          templates.forEach(it -> it.fill(content, charset));
          if (templates.isEmpty() && message.text() != null) {
            values.of("text", message, "id", null, "");
          }
          return message.toBuilder().to(List.of(to)).build();
        },
        templates.stream()
            .flatMap(RequestTemplate::dataNames)
            .collect(Collectors.toUnmodifiableSet()));
  }
}

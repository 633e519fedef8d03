package dev.tidings.transport.smpp;

import dev.tidings.spi.AddressKind;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.spi.TransportFactory;
import dev.tidings.transport.common.OfflineTransport;
import dev.tidings.transport.common.OptionalLibrary;
import dev.tidings.transport.common.SmsSettings;
import java.util.List;

/** The {@code smpp} transport: SMS through an SMSC. Only {@link #open} needs jSMPP. */
public final class SmppTransportFactory implements TransportFactory {
  private static final OptionalLibrary JSMPP =
      new OptionalLibrary("org.jsmpp.util.DefaultComposer", "org.jsmpp:jsmpp:3.0.2");

  @Override
  public List<Setting<?>> settings() {
    return SmppSettings.ALL;
  }

  @Override
  public Transport open(TransportContext context) {
    JSMPP.require("smpp", context);
    return new SmppTransport(context, openOffline(context));
  }

  @Override
  public Transport openOffline(TransportContext context) {
    SmsSettings sms = SmsSettings.of(context.settings());
    return new OfflineTransport(
        AddressKind.PHONE,
        message -> {
          String to = sms.recipient(message);
          sms.encode(message);
          return message.toBuilder().to(List.of(to)).build();
        });
  }
}

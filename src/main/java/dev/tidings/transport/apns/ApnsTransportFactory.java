package dev.tidings.transport.apns;

import dev.tidings.spi.Setting;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.spi.TransportFactory;
import dev.tidings.transport.common.OptionalLibrary;
import java.time.Duration;
import java.util.List;

/** The {@code apns} transport: push to Apple devices. Only {@link #open} needs Pushy. */
public final class ApnsTransportFactory implements TransportFactory {
  private static final OptionalLibrary PUSHY =
      new OptionalLibrary("com.eatthepath.pushy.apns.ApnsClient", "com.eatthepath:pushy:0.15.4");

  /** Apple refuses a token that is an hour old, and one renewed within 20 minutes. */
  private static final Duration TOKEN_LIFETIME = Duration.ofMinutes(50);

  @Override
  public List<Setting<?>> settings() {
    return ApnsSettings.ALL;
  }

  @Override
  public Transport open(TransportContext context) {
    PUSHY.require("apns", context);
    return new ApnsTransport(context, TOKEN_LIFETIME);
  }

  @Override
  public Transport openOffline(TransportContext context) {
    PUSHY.require("apns", context);
    return ApnsTransport.offline(context);
  }
}

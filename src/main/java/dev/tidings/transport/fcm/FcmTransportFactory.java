package dev.tidings.transport.fcm;

import dev.tidings.spi.Setting;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.spi.TransportFactory;
import java.time.InstantSource;
import java.util.List;

/** The {@code fcm} transport. */
public final class FcmTransportFactory implements TransportFactory {
  @Override
  public List<Setting<?>> settings() {
    return FcmTransport.SETTINGS;
  }

  @Override
  public Transport open(TransportContext context) {
    return new FcmTransport(context, InstantSource.system());
  }

  @Override
  public Transport openOffline(TransportContext context) {
    return FcmTransport.offline(context);
  }
}

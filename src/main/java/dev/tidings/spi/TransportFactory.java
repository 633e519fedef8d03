package dev.tidings.spi;

import java.util.List;

/** A kind of transport that has settings, or state such as connections, for each notifier. */
public interface TransportFactory {

  /** The settings that it takes under {@code notifier.<name>.}; any other fails the deployment. */
  List<Setting<?>> settings();

  /**
   * Opens the transport of one notifier. It must not wait for the receiver, which may be down.
   *
   * @throws InvalidSettingException if the settings do not fit together
   */
  Transport open(TransportContext context);

  /**
   * Called in place of {@link #open} under {@code tidings.OnlyTo=none} and in the test kit, for a
   * transport that only checks messages. It is never asked to send, and must connect to nothing.
   * The settings hold no secret, and may lack required values. By default it accepts any message. A
   * wrapper should return that of the factory that it wraps.
   */
  default Transport openOffline(TransportContext context) {
    return delivery -> Outcome.permanent("The transport is offline");
  }
}

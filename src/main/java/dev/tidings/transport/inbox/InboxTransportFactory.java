package dev.tidings.transport.inbox;

import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.spi.TransportContext;
import dev.tidings.spi.TransportFactory;
import dev.tidings.text.Spelling;
import dev.tidings.transport.common.TextSetting;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The {@code inbox} transport. */
public final class InboxTransportFactory implements TransportFactory {
  private static final Setting<Duration> DELAY =
      Setting.duration("Delay", ChronoUnit.MILLIS, Duration.ZERO).orElse("0");
  private static final Setting<Double> FAILURE_RATE =
      Setting.of(
              "FailureRate",
              "a share from 0 to 1, such as 0.2, or a percentage, such as 20%",
              InboxTransportFactory::share)
          .orElse("0");
  private static final Setting<Integer> KEEP =
      Setting.integer("Keep", 1, 100_000).orElse(Integer.toString(InboxTransport.KEEP));

  @Override
  public List<Setting<?>> settings() {
    return List.of(DELAY, FAILURE_RATE, KEEP);
  }

  @Override
  public InboxTransport open(TransportContext context) {
    Settings settings = context.settings();
    return new InboxTransport(settings.get(DELAY), settings.get(FAILURE_RATE), settings.get(KEEP));
  }

  @Override
  public InboxTransport openOffline(TransportContext context) {
    return open(context);
  }

  private static double share(String text) {
    boolean percent = text.endsWith("%");
    String number = Spelling.trim(percent ? text.substring(0, text.length() - 1) : text);
    double share = Double.parseDouble(number.replace(',', '.')) / (percent ? 100 : 1);
    TextSetting.require(share >= 0 && share <= 1);
    return share;
  }
}

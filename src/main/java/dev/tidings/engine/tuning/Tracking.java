package dev.tidings.engine.tuning;

import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.text.Spelling;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * What a notifier does about a message once the receiver has accepted it. Zero means nothing.
 *
 * @param awaitReceipt for how long the message stays open
 * @param keepContent for how long its content stays with its entry
 */
public record Tracking(Duration awaitReceipt, Duration keepContent) {

  private static final Setting<Duration> AWAIT_RECEIPT =
      time("AwaitReceipt", "in seconds or with a unit (30s, 5m)", true);

  /** A bare number is refused: taking 30 for seconds would delete what was meant to stay. */
  private static final Setting<Duration> KEEP_CONTENT =
      time("KeepContent", "with a unit (12h, 90d)", false);

  public static final List<Setting<?>> SETTINGS = List.of(AWAIT_RECEIPT, KEEP_CONTENT);

  /** Reads it from settings that were parsed with {@link #SETTINGS} among them. */
  public static Tracking from(Settings settings) {
    return new Tracking(settings.get(AWAIT_RECEIPT), settings.get(KEEP_CONTENT));
  }

  private static Setting<Duration> time(String name, String form, boolean mayBeBare) {
    return Setting.of(
            name,
            "none, or a time of up to 100 years " + form,
            text -> {
              if (Spelling.fold(text).matches("none|off|never|0")) {
                return Duration.ZERO;
              }
              Duration time = Spelling.duration(text, ChronoUnit.SECONDS);
              if (time.toDays() > 36_600
                  || !(mayBeBare || text.chars().anyMatch(Character::isLetter))) {
                throw new IllegalArgumentException();
              }
              return time;
            })
        .orElse("none");
  }
}

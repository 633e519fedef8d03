package dev.tidings.engine.tuning;

import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.text.Spelling;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The settings that can change while a notifier runs. Every source of them is checked here. */
public record Tuning(
    int maxQueueSize,
    Duration timerInterval,
    int messageWindow,
    int threadCount,
    RetrySchedule delayedSend,
    Rate rateLimit,
    boolean autoTune,
    List<Rate> recipientLimit,
    int dailyLimit) {

  /** More handlers than this are allowed, with a warning. */
  public static final int ADVISED_THREADS = 6;

  public static final Setting<Integer> MAX_QUEUE_SIZE =
      Setting.integer("MaxQueueSize", 1, Integer.MAX_VALUE).orElse("10000");
  public static final Setting<Duration> TIMER_INTERVAL =
      Setting.duration("TimerInterval", ChronoUnit.MILLIS, Duration.ofMillis(1)).orElse("500");
  public static final Setting<Integer> MESSAGE_WINDOW =
      Setting.integer("MessageWindow", 1, Integer.MAX_VALUE).orElse("50");
  public static final Setting<Integer> THREAD_COUNT =
      Setting.integer("ThreadCount", 1, 64).orElse("1");
  public static final Setting<RetrySchedule> DELAYED_SEND =
      Setting.of("DelayedSend", RetrySchedule.ALLOWED, RetrySchedule::parse).orElse("20, 60, 300");
  public static final Setting<Rate> RATE_LIMIT =
      Setting.of("RateLimit", Rate.ALLOWED, Rate::parse).orElse("none");
  public static final Setting<Boolean> AUTO_TUNE = Setting.flag("AutoTune").orElse("false");

  public static final Setting<List<Rate>> RECIPIENT_LIMIT =
      Setting.of("RecipientLimit", Rate.ALLOWED_LIST, Rate::parseAll).orElse("none");
  public static final Setting<Integer> DAILY_LIMIT =
      Setting.of(
              "DailyLimit",
              "a whole number, 1 to " + Integer.MAX_VALUE + ", or none",
              Tuning::countOrNone)
          .orElse("none");

  public static final List<Setting<?>> SETTINGS =
      List.of(
          MAX_QUEUE_SIZE,
          TIMER_INTERVAL,
          MESSAGE_WINDOW,
          THREAD_COUNT,
          DELAYED_SEND,
          RATE_LIMIT,
          AUTO_TUNE,
          RECIPIENT_LIMIT,
          DAILY_LIMIT);

  public static final Tuning DEFAULTS = from(Settings.parse("", SETTINGS, Map.of()));

  /** Reads the tuning from settings that were parsed with {@link #SETTINGS} among them. */
  public static Tuning from(Settings settings) {
    return new Tuning(
        settings.get(MAX_QUEUE_SIZE),
        settings.get(TIMER_INTERVAL),
        settings.get(MESSAGE_WINDOW),
        settings.get(THREAD_COUNT),
        settings.get(DELAYED_SEND),
        settings.get(RATE_LIMIT),
        settings.get(AUTO_TUNE),
        settings.get(RECIPIENT_LIMIT),
        settings.get(DAILY_LIMIT));
  }

  /**
   * This tuning with some values changed, given by name as a user types them.
   *
   * @throws InvalidSettingException naming every one that is wrong
   */
  public Tuning with(Map<String, String> changes) {
    // Checked alone first, so that two spellings of one name cannot hide a wrong value.
    Settings.parse("", SETTINGS, changes);
    Map<String, String> values = new LinkedHashMap<>(texts());
    changes.forEach(
        (name, text) -> {
          Setting<?> setting = Settings.named("", SETTINGS, name);
          if (Spelling.trim(text).isEmpty()) {
            throw new InvalidSettingException(
                setting.name() + " is empty; it must be " + setting.allowed());
          }
          values.put(setting.name(), text);
        });
    return from(Settings.parse("", SETTINGS, values));
  }

  Tuning withHandlers(int threadCount) {
    return with(Map.of(THREAD_COUNT.name(), Integer.toString(threadCount)));
  }

  /** One of the {@link #texts()}. */
  String text(String name) {
    return String.valueOf(values().get(name));
  }

  /** Each value by name as an Integer, a Long (milliseconds), a Boolean or a String. */
  public Map<String, Object> values() {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put(MAX_QUEUE_SIZE.name(), maxQueueSize);
    values.put(TIMER_INTERVAL.name(), timerInterval.toMillis());
    values.put(MESSAGE_WINDOW.name(), messageWindow);
    values.put(THREAD_COUNT.name(), threadCount);
    values.put(DELAYED_SEND.name(), delayedSend.toString());
    values.put(RATE_LIMIT.name(), rateLimit.toString());
    values.put(AUTO_TUNE.name(), autoTune);
    values.put(
        RECIPIENT_LIMIT.name(),
        recipientLimit.isEmpty()
            ? "none"
            : recipientLimit.stream().map(Rate::toString).collect(Collectors.joining(", ")));
    values.put(DAILY_LIMIT.name(), dailyLimit == 0 ? "none" : Integer.toString(dailyLimit));
    return Collections.unmodifiableMap(values);
  }

  /** Each value by name, in the one spelling that equal values share. */
  public Map<String, String> texts() {
    Map<String, String> texts = new LinkedHashMap<>();
    values().forEach((name, value) -> texts.put(name, value.toString()));
    return Collections.unmodifiableMap(texts);
  }

  /** None is 0. A typed 0 is refused, since it could mean either none or nothing. */
  private static int countOrNone(String text) {
    if (Rate.NO_LIMIT.contains(text.toLowerCase(Locale.ROOT))) {
      return 0;
    }
    int count = Spelling.integer(text);
    if (count == 0) {
      throw new IllegalArgumentException();
    }
    return count;
  }
}

package dev.tidings.store;

import static dev.tidings.store.Messages.deliver;
import static dev.tidings.store.Messages.take;
import static dev.tidings.store.Messages.text;
import static dev.tidings.store.Messages.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Message;
import dev.tidings.Person;
import dev.tidings.Priority;
import dev.tidings.engine.store.AttemptReport;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Envelope;
import dev.tidings.engine.store.Settlement;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.store.Submission;
import dev.tidings.notice.NoticeSettings;
import dev.tidings.notice.PlannedMessage;
import dev.tidings.notice.Planner;
import dev.tidings.store.sql.Session;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How a route goes through a night, on the stores whose time of day a test can move. */
public interface QuietHoursContract extends StoreFixture {

  @Test
  default void aStepThatTakesOverInQuietHoursWaitsWithThoseBehindItAndNoneExpires() {
    tellAnHourBeforeQuiet("push else sms else mail", "3h");
    Claim.Window call = take(push(), 1);
    advance(Duration.ofHours(2));
    fail(push(), call);

    assertThat(take(sms(), 9).messages()).isEmpty();
    advance(Duration.ofMinutes(8 * 60 + 50));
    assertThat(take(sms(), 9).messages()).isEmpty();
    advance(Duration.ofMinutes(20));

    assertThat(sms().queue().expire(9)).isEmpty();
    assertThat(store().queue().expire(9)).isEmpty();
    fail(sms(), take(sms(), 1));
    assertThat(texts(take(store(), 9))).containsExactly("mail");
  }

  @Test
  default void aStepIsBroughtForwardOnlyToTheEndOfQuietHours() {
    tellAnHourBeforeQuiet("push, sms after 20h", "21h");
    Claim.Window call = take(push(), 1);
    advance(Duration.ofHours(2));
    fail(push(), call);

    assertThat(take(sms(), 9).messages()).isEmpty();
    advance(Duration.ofMinutes(9 * 60 + 10));
    assertThat(sms().queue().oldestMillis().get(Priority.NORMAL)).isPositive();

    advance(Duration.ofHours(10));
    assertThat(sms().queue().expire(9)).as("it was not held, so it has no longer").hasSize(1);
  }

  @Test
  default void aRetryWaitsForTheEndOfQuietHoursAndTheRouteKeepsItsGap() {
    tellAnHourBeforeQuiet("push, sms after 90m", "3h");
    Claim.Window call = take(push(), 1);
    Messages.record(push(), call, List.of(CancelContract.failed(call.messages().get(0))));
    advance(Duration.ofHours(2));

    assertThat(take(push(), 9).messages()).isEmpty();
    advance(Duration.ofMinutes(9 * 60 + 10));
    assertThat(take(sms(), 9).messages()).isEmpty();
    assertThat(deliver(push(), take(push(), 9))).hasSize(1);

    advance(Duration.ofMinutes(90));
    assertThat(sms().queue().expire(9)).isEmpty();
    assertThat(texts(take(sms(), 9))).containsExactly("sms");
  }

  /** The quiet hours last for ten. */
  private void tellAnHourBeforeQuiet(String route, String expiresIn) {
    Instant now = Instant.ofEpochMilli(storage().database().read(Session::now));
    ZoneId zone = ZoneId.of("Asia/Kolkata");
    LocalTime from = LocalTime.ofInstant(now, zone).plusHours(1);
    Person.Builder ann = Person.of("ann").zone(zone).quiet(from, from.plusHours(10));
    List.of("push", "sms", "mail").forEach(notifier -> ann.at(notifier, "ann"));
    NoticeSettings settings =
        NoticeSettings.parse("n", Map.of("Route", route, "ExpiresIn", expiresIn));
    List<Submission.Entry> entries = new ArrayList<>();
    for (PlannedMessage it : Planner.plan("n", settings, ann.build(), now, (a, b) -> true)) {
      Message message =
          text(it.notifier()).expiresIn(Duration.between(now, it.expiresAt())).build();
      entries.add(
          new Submission.Entry(
              it.notifier(),
              new Envelope(message, Map.of()),
              new Submission.RouteStep(
                  0,
                  it.step(),
                  it.elseOf(),
                  it.afterOf(),
                  Duration.between(now, it.at()).toMillis(),
                  it.covered(),
                  it.quiet(),
                  null)));
    }
    Messages.tell(storage(), new Submission("n", null, entries), true);
  }

  private Store push() {
    return storage().open("push");
  }

  private Store sms() {
    return storage().open("sms");
  }

  private static void fail(Store store, Claim.Window call) {
    Messages.record(
        store,
        call,
        List.of(new Settlement.Dead(call.messages().get(0), 1, "gone", AttemptReport.NONE)));
  }
}

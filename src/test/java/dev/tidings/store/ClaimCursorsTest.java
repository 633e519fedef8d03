package dev.tidings.store;

import static dev.tidings.store.ClaimCursors.FRONT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Priority;
import org.junit.jupiter.api.Test;

class ClaimCursorsTest {
  private long nanos;
  private final ClaimCursors lanes = new ClaimCursors(() -> nanos);
  private final ClaimCursors.Lane lane = lanes.lane("mail", Priority.NORMAL);

  @Test
  void aLaneThatIsSlowToReadFromTheFrontIsReadSoATenthOfTheTime() {
    claim(499, 10);
    assertThat(claim(1, 20)).isEqualTo(FRONT);
    nanos += 899;
    assertThat(lane.start().dueAt()).isEqualTo(20);
    assertThat(lanes.lane("mail", Priority.BULK).start().dueAt()).isEqualTo(FRONT);
    nanos += 1;
    assertThat(lane.start().dueAt()).isEqualTo(FRONT);
  }

  @Test
  void whatALookFromTheFrontFindsIsWorkedOffFirst() {
    claim(500, 20);
    nanos += 900;
    ClaimCursors.Start fromFront = lane.start();
    ClaimCursors.Start beside = lane.start();
    assertThat(fromFront.dueAt()).isEqualTo(FRONT);
    assertThat(beside.dueAt()).isEqualTo(20);

    lane.filled(fromFront, 50, 5);
    lane.filled(beside, 50, 30);

    assertThat(lane.start().dueAt()).isEqualTo(5);
  }

  @Test
  void aClaimUnderWayDoesNotPassOverARowThatIsPutBack() {
    claim(500, 20);
    ClaimCursors.Start start = lane.start();
    lane.putBack(7);
    lane.filled(start, 50, 30);
    assertThat(lane.start().dueAt()).isEqualTo(7);
  }

  /** A full claim that takes 100 ns. Returns where it started. */
  private long claim(int rows, long last) {
    ClaimCursors.Start start = lane.start();
    nanos += 100;
    lane.read(start);
    lane.filled(start, rows, last);
    return start.dueAt();
  }
}

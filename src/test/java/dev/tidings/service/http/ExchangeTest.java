package dev.tidings.service.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.InvalidMessageException;
import dev.tidings.spi.InvalidSettingException;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class ExchangeTest {

  @Test
  void aBugIsLoggedAndAnswered500WithoutItsText() {
    List<Throwable> logged = new ArrayList<>();
    Logger log = Logger.getLogger(Exchange.class.getName());
    // A filter that keeps the record from the handlers, and so from the test's output.
    log.setFilter(record -> !logged.add(record.getThrown()));
    List<Throwable> bugs =
        List.of(
            new IllegalArgumentException("inner"),
            new IllegalStateException("inner"),
            new NumberFormatException("inner"));
    try {
      for (Throwable bug : bugs) {
        assertThat(Exchange.problemOf(bug).kind().status).isEqualTo(500);
      }
      assertThat(logged).isEqualTo(bugs);
      assertThat(Exchange.problemOf(bugs.get(0))).hasMessageNotContaining("inner");
    } finally {
      log.setFilter(null);
    }
  }

  @Test
  void wrongInputKeepsItsText() {
    for (Throwable refusal :
        List.of(new InvalidMessageException("why"), new InvalidSettingException("why"))) {
      assertThat(Exchange.problemOf(refusal)).hasMessage("why");
      assertThat(Exchange.problemOf(refusal).kind().status).isEqualTo(400);
    }
  }

  @Test
  void aCallThatIsTooLargeIs413() {
    assertThat(Exchange.problemOf(new InvalidMessageException.TooLarge("the limit")).kind().status)
        .isEqualTo(413);
  }
}

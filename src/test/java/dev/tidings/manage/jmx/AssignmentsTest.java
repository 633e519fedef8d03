package dev.tidings.manage.jmx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AssignmentsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ThreadCount=4; MessageWindow=10",
        "ThreadCount=4;MessageWindow=10;",
        "ThreadCount=4, MessageWindow=10",
        " ThreadCount = 4   MessageWindow = 10 ",
        "ThreadCount=4\r\nMessageWindow=10\r\n",
        "ThreadCount=4 ;; MessageWindow=\"10\"",
        "ThreadCount=\"4\";\u00a0MessageWindow=10; ThreadCount=4"
      })
  void anySeparatorWillDo(String text) {
    assertThat(Assignments.parse(text))
        .isEqualTo(Map.of("ThreadCount", "4", "MessageWindow", "10"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "20;60;300",
        "20, 60, 300",
        "20 s 1 m",
        "http://localhost/a?b=c&d=e",
        "\"Bank, Inc.\" <a@example.org>",
        ""
      })
  void aValueMayHoldSeparators(String value) {
    assertThat(Assignments.parse("A=" + value + "; B=1")).isEqualTo(Map.of("A", value, "B", "1"));
  }

  @Test
  void quotesKeepWhatLooksLikeAFurtherSetting() {
    assertThat(Assignments.parse("ContentType=\"text/plain; charset=utf-8\"; B=1"))
        .isEqualTo(Map.of("ContentType", "text/plain; charset=utf-8", "B", "1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ; ", "hunter2", "=hunter2", "A: hunter2", "A=hunter2; A=2"})
  void anotherFormIsRefusedWithoutQuotingIt(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Assignments.parse(text))
        .withMessageNotContaining("hunter2");
  }
}

package dev.tidings.service.input;

import static dev.tidings.service.input.JsonInputTest.parseQuoted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.DeadLetters;
import dev.tidings.HistoryQuery;
import dev.tidings.InvalidMessageException;
import dev.tidings.MessageState;
import dev.tidings.service.Problem;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterInputTest {

  @Test
  void aSearchIsReadInAnySpellingAndABlankFieldFitsAll() {
    String json =
        "{'TO': ' ann@example.org ', 'person': 42, 'about': '', 'state': 'DEAD', 'since': '2030-01-31 09:00 +01:00', 'limit': 20.0}";

    assertThat(FilterInput.search(parseQuoted(json)).query())
        .isEqualTo(
            HistoryQuery.all()
                .to("ann@example.org")
                .person("42")
                .state(MessageState.DEAD)
                .since(Instant.parse("2030-01-31T08:00:00Z"))
                .limit(20));
    assertThat(FilterInput.search(null).query()).isEqualTo(HistoryQuery.all());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'state': 'lost'}                          | 'lost' is not a state
      {'until': '2030-01-31'}                    | until must be a date and time with a zone
      {'since': 1900000000, 'until': 1800000000} | after until
      {'limit': 1001}                            | 1 to 1000
      {'any': 'a', 'to': 'b'}                    | leave those out
      """)
  void aWrongSearchIsRefusedByName(String json, String error) {
    assertThatThrownBy(() -> FilterInput.search(parseQuoted(json)))
        .isInstanceOfAny(Problem.class, InvalidMessageException.class)
        .hasMessageContaining(error);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{'to': ' '}",
        "{'to': ['a', 'b']}",
        "{'to': 'a', 'person': 'b'}",
        "{'to': 12025550100}"
      })
  void anErasureNamesExactlyOne(String json) {
    assertThatThrownBy(() -> FilterInput.who(parseQuoted(json))).isInstanceOf(Problem.class);
  }

  @Test
  void anExactFilterKeepsItsCauseAsItIsAndNeedsOne() {
    assertThat(FilterInput.deadLetters(Map.of("cause", " 503 ", "exact", true)))
        .isEqualTo(new DeadLetters.Filter(" 503 ", null, null, true, null, null));
    assertThatThrownBy(() -> FilterInput.deadLetters(Map.of("exact", true)))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("exact needs a cause");
  }
}

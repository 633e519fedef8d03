package dev.tidings.transport.smpp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which submission a receipt's id stands for, whatever bases the SMSC writes in. */
class ReceiptKeysTest {
  private final Set<String> stored = new HashSet<>();
  private ReceiptKeys keys = new ReceiptKeys(ReceiptIds.AUTO, stored::contains);

  @ParameterizedTest
  @CsvSource({
    "5A0000FF, 1509949695",
    "1509949695, 5a0000ff",
    "00ab12, AB12",
    "42, 0000000042",
    "FFFFFFFFFFFFFFFFFF, 4722366482869645213695",
    "0b7e-41c9, 0b7e-41c9"
  })
  void matchesAnIdInAnotherSpelling(String inResponse, String inReceipt) {
    String key = sent(inResponse);

    assertThat(match(inReceipt)).contains(key);
  }

  @Test
  void anIdThatFitsTwoSubmissionsNamesNeitherUnlessTheSpellingIsSet() {
    sent("10");
    sent("16");
    assertThat(match("16")).isEmpty();

    keys = new ReceiptKeys(ReceiptIds.HEX_THEN_DECIMAL, stored::contains);
    assertThat(match("16")).contains("10");
  }

  @ParameterizedTest
  @CsvSource({"10, 10", "16, 16", "16, 10", "10, 16"})
  void aCountersReceiptsAllMatchInOrderAlsoAfterARestart(int responses, int receipts) {
    for (boolean restarts : List.of(false, true)) {
      restart();
      IntStream.rangeClosed(1, 500).forEach(id -> sent(Integer.toString(id, responses)));
      if (restarts) {
        restart();
      }
      for (int id = 1; id <= 500; id++) {
        assertThat(match(Integer.toString(id, receipts))).contains(Integer.toString(id, responses));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"10, 10", "16, 16", "16, 10", "10, 16"})
  void afterARestartAmongALongHistoryOnlyAnIdThatTrulyFitsTwiceIsUnmatched(
      int responses, int receipts) {
    IntStream.rangeClosed(1, 5000).forEach(id -> sent(Integer.toString(id, responses)));
    for (int id = 4700; id <= 5000; id++) {
      restart();
      String written = Integer.toString(id, receipts);
      boolean couldBeAnOlderDecimalId = receipts == 16 && written.matches("\\d+");

      assertThat(match(written))
          .isEqualTo(
              Optional.of(Integer.toString(id, responses)).filter(it -> !couldBeAnOlderDecimalId));
    }
  }

  @ParameterizedTest
  @CsvSource({"10, 10", "16, 16", "16, 10", "10, 16"})
  void inAnyOrderNoneIsWrongAndOnlyEarlyOnesAreUnmatched(int responses, int receipts) {
    for (int seed = 0; seed < 25; seed++) {
      Random random = new Random(seed);
      stored.clear();
      restart();
      int step = 1 + random.nextInt(3);
      List<Integer> ids = new ArrayList<>();
      for (int id = 1 + random.nextInt(50); ids.size() < 200; id += 1 + random.nextInt(step)) {
        ids.add(id);
        sent(Integer.toString(id, responses));
      }
      Collections.shuffle(ids, random);
      if (random.nextBoolean()) {
        restart();
      }
      for (int i = 0; i < ids.size(); i++) {
        Optional<String> right = Optional.of(Integer.toString(ids.get(i), responses));

        assertThat(match(Integer.toString(ids.get(i), receipts)))
            .as("seed %d, receipt %d", seed, i)
            .isIn(right, i < 24 ? Optional.empty() : right);
      }
    }
  }

  @Test
  void aForeignIdIsNotGuessedAtOnceTheSpellingIsPlain() {
    IntStream.rangeClosed(1, 30).forEach(id -> match(sent("" + id)));

    assertThat(match("32")).as("hexadecimal 20, by chance").isEmpty();
  }

  @Test
  void aReceiptThatOvertakesItsResponseIsNotGivenToAnOlderSubmission() {
    IntStream.range(1, 0x1390).forEach(id -> sent(Integer.toHexString(id)));
    restart();

    assertThat(keys.of(new ReceiptText("1390", false, "DELIVRD"), true)).isEmpty();
  }

  private void restart() {
    keys = new ReceiptKeys(ReceiptIds.AUTO, stored::contains);
  }

  private String sent(String providerId) {
    String key = keys.submitted(providerId);
    stored.add(key);
    return key;
  }

  private Optional<String> match(String id) {
    List<String> fits =
        keys.of(new ReceiptText(id, false, "DELIVRD"), false).stream()
            .filter(stored::contains)
            .toList();
    return fits.size() == 1 ? Optional.of(fits.get(0)) : Optional.empty();
  }
}

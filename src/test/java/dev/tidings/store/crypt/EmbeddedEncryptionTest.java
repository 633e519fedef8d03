package dev.tidings.store.crypt;

import static dev.tidings.store.Messages.add;
import static dev.tidings.store.Messages.text;
import static dev.tidings.store.crypt.TestKeys.NEW;
import static dev.tidings.store.crypt.TestKeys.OLD;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Message;
import dev.tidings.engine.lifecycle.Digests;
import dev.tidings.store.ManualClock;
import dev.tidings.store.MessageStore;
import dev.tidings.store.sql.FormatOneContract;
import dev.tidings.store.sql.Transactions;
import dev.tidings.store.sql.embedded.EmbeddedStores;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedEncryptionTest implements EncryptionContract, FormatOneContract {
  private final ManualClock clock = new ManualClock(Instant.ofEpochMilli(1_798_765_996_366L));
  @TempDir private Path folder;
  @AutoClose private MessageStore running;

  @Override
  public MessageStore start(byte[]... keys) {
    if (running != null) {
      running.close();
      clock.advance(Duration.ofMillis(1));
    }
    running = EmbeddedStores.open(folder, clock, Transactions.PLAIN, TestKeys.ring(keys));
    return running;
  }

  @Override
  public String app() {
    return "";
  }

  @Override
  public String copyOfStore() throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        all.append(Files.readString(file, ISO_8859_1));
      }
    }
    return all.toString();
  }

  /** Its rows are encrypted, and then taken to another key. */
  @Override
  public MessageStore openFormatOne() throws IOException {
    try (InputStream in = FormatOneContract.class.getResourceAsStream("format-1/sqlite.db")) {
      Files.copy(in, folder.resolve("tidings.db"));
    }
    rewriteAll(start(OLD));
    assertThat(copyOfStore()).doesNotContain("example.org", "large dead", "was being sent");
    rewriteAll(start(NEW, OLD));
    return start(NEW);
  }

  @Override
  public void advance(Duration time) {
    clock.advance(time);
  }

  @Test
  @Tag("slow")
  void noFragmentIsLeftInAFileThatTakesSeveralRoundsToWipe() throws Exception {
    MessageStore plain = start();
    plain.database().write(it -> it.update("CREATE TABLE ballast AS SELECT zeroblob(36000000)"));
    Random random = new Random(1);
    add(
        plain.open("mail"),
        Stream.generate(() -> text("mark-body".repeat(1 + random.nextInt(250))))
            .limit(2000)
            .toArray(Message.Builder[]::new));

    rewriteAll(start(OLD));

    assertThat(readable(List.of("mark-body", "ann@", Digests.ofAddress("ann@example.org"))))
        .isEmpty();
  }
}

package dev.tidings.store.sql.embedded;

import static dev.tidings.store.Messages.ROOMY;
import static dev.tidings.store.Messages.envelopes;
import static dev.tidings.store.Messages.take;
import static dev.tidings.store.Messages.text;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Programs;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Envelope;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.thread.Clock;
import dev.tidings.store.MessageStore;
import dev.tidings.store.Messages;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.Transactions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class LargeBatchTest {
  private static final int HEAP_MEGABYTES = 48;
  private static final int MESSAGES = 60;
  private static final Envelope LETTER =
      envelopes(text("See the terms").attach("terms.pdf", "application/pdf", new byte[1 << 20]))
          .get(0);

  @Test
  void messagesThatShareAnAttachmentMayTogetherExceedTheHeap(@TempDir Path folder)
      throws Exception {
    Path output = folder.resolve("output");
    Process sender =
        Programs.java(
                LargeBatchTest.class, List.of("-Xmx" + HEAP_MEGABYTES + "m"), folder.toString())
            .redirectOutput(output.toFile())
            .start();
    int exit = sender.onExit().orTimeout(3, TimeUnit.MINUTES).join().exitValue();
    assertThat(exit).as(Files.readString(output)).isZero();

    try (MessageStore storage = open(folder)) {
      Claim.Window window = take(storage.open("mail"), MESSAGES);
      assertThat(window.messages()).hasSize(MESSAGES).allMatch(it -> it.envelope().equals(LETTER));
    }
  }

  public static void main(String[] arguments) {
    try (MessageStore storage = open(Path.of(arguments[0]))) {
      Store store = storage.open("mail");
      Messages.submit(store, nCopies(MESSAGES, LETTER), ROOMY);
    }
  }

  private static MessageStore open(Path folder) {
    return EmbeddedStores.open(folder, Clock.SYSTEM, Transactions.PLAIN, KeyRing.none());
  }
}

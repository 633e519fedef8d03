package dev.tidings.store.sql.embedded;

import static dev.tidings.store.Messages.add;
import static dev.tidings.store.Messages.addOne;
import static dev.tidings.store.Messages.deliver;
import static dev.tidings.store.Messages.fill;
import static dev.tidings.store.Messages.ids;
import static dev.tidings.store.Messages.keyed;
import static dev.tidings.store.Messages.take;
import static dev.tidings.store.Messages.text;
import static dev.tidings.store.Messages.texts;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidings.Message;
import dev.tidings.Programs;
import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.Retention;
import dev.tidings.engine.store.Store;
import dev.tidings.engine.thread.Clock;
import dev.tidings.spi.Outcome;
import dev.tidings.store.Chores;
import dev.tidings.store.MessageStore;
import dev.tidings.store.Node;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.file.DataFolder;
import dev.tidings.store.sql.Transactions;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The embedded store when its files are removed, cut, damaged, copied or left by another release.
 */
@DisabledOnOs(OS.WINDOWS)
class FileTroubleTest {
  private static final int PAGE = 4096;

  private Path dataDir;
  private Path folder;
  private Path file;
  private MessageStore storage;
  private Store store;

  @BeforeEach
  void openFirst(@TempDir Path temporary) {
    dataDir = temporary;
    folder = dataDir.resolve("shop");
    file = folder.resolve("tidings.db");
    open();
  }

  @AfterEach
  void close() {
    storage.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "tidings.db", "tidings.db-wal"})
  void whenFilesHaveGoneSendsAreRefusedAndWhatWaitsStillGoes(String gone) throws IOException {
    List<String> waiting = fill(store, 3);
    try (Stream<Path> files = Files.walk(folder.resolve(gone))) {
      for (Path each : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(each);
      }
    }

    assertRefusing("removed or replaced");
    Chores.trim(storage, Retention.DEFAULTS);
    Claim.Window window = take(store, 9);
    assertThat(ids(window)).isEqualTo(waiting);
    assertThat(deliver(store, window)).hasSize(3);
  }

  @Test
  void aBackupPutInPlaceWhileItRunsIsNoticedAndNotSpoilt() throws IOException {
    add(store, text("backed up"));
    Path backup = dataDir.resolve("backup.db");
    sql("VACUUM INTO '" + backup + "'");
    fill(store, 500);
    Files.move(backup, file, StandardCopyOption.REPLACE_EXISTING);

    assertRefusing("removed or replaced");
    storage.close();
    open();
    assertThat(texts(take(store, 999))).containsExactly("backed up");
  }

  @Test
  void aFileCutToNothingIsRefusedByName() throws IOException {
    fill(store, 3);
    Chores.trim(storage, Retention.DEFAULTS);
    Files.write(file, new byte[0]);
    assertRefusing("damaged");
    storage.close();

    assertThatThrownBy(this::open)
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContainingAll(file.toString(), "cut to 0 bytes");
    assertThat(EmbeddedStores.abandoned(dataDir)).isEmpty();
    assertThat(file).isEmptyFile();
  }

  @Test
  void zeroedPagesAreASteadyFaultUntilARepairSavesTheRest() throws IOException {
    List<String> ids =
        add(
            store,
            IntStream.range(0, 5000)
                .mapToObj(i -> keyed("m" + i + "."))
                .toArray(Message.Builder[]::new));
    Chores.trim(storage, Retention.DEFAULTS);
    // Makes SQLite read the file again.
    storage.database().write(session -> session.runToEnd("PRAGMA shrink_memory"));
    Set<String> hit = zeroPagesWith("m1500.", "m3500.");

    assertThatThrownBy(() -> take(store, 5000)).hasMessageContaining("damaged");
    assertRefusing("damaged");
    assertThatThrownBy(() -> StoreRepair.repair(folder)).hasMessageContaining("in use");
    storage.close();
    open();
    assertRefusing("damaged");
    try (Node node = new Node(store, Map.of(), delivery -> Outcome.delivered())) {
      await().untilAsserted(() -> assertThat(node.engine.fault()).contains("damaged"));
    }
    storage.close();

    assertThat(StoreRepair.repair(folder))
        .contains("tidings_queue: %d rows saved, %d lost".formatted(5000 - hit.size(), hit.size()));
    open();
    assertThat(texts(take(store, 5000)))
        .hasSize(5000 - hit.size())
        .doesNotContainAnyElementsOf(hit);
    assertThat(addOne(store, keyed("m1."))).isEqualTo(ids.get(1));
    assertThat(addOne(store, keyed("m1500."))).isNotEqualTo(ids.get(1500));
  }

  @Test
  void aFileThatLostItsEndIsRefusedAndCanBeRepaired() throws IOException {
    fill(store, 5000);
    storage.close();
    try (RandomAccessFile raw = new RandomAccessFile(file.toFile(), "rw")) {
      raw.setLength(raw.length() - 5 * PAGE);
    }
    assertThatThrownBy(this::open).hasMessageContainingAll(file.toString(), "malformed");

    StoreRepair.repair(folder);
    open();
    assertThat(store.queue().size()).isBetween(4800, 5000);
  }

  @Test
  void aFileThatCouldNotShrinkIsConvertedAtTheStart() throws IOException {
    for (int i = 0; i < 12; i++) {
      add(store, text("x".repeat(1_000_000)));
    }
    storage.close();
    sql("PRAGMA auto_vacuum = NONE", "VACUUM");

    open();
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    add(store, text("new"));
    assertThat(deliver(store, take(store, 10))).hasSize(10);
    Chores.trim(storage, Retention.DEFAULTS);
    assertThat(Files.size(file)).isBetween(2_000_000L, 2_500_000L);
    assertThat(take(store, 9).messages()).hasSize(3);
  }

  @Test
  @Tag("slow")
  void theManualsBackupEndsWhileMessagesComeIn() throws Exception {
    String sqlite = Programs.find("sqlite3", "sqlite3").toString();
    int before = fill(store, 20_000).size();
    Path backup = DataFolder.create(dataDir.resolve("restored")).resolve("tidings.db");
    Process copy =
        new ProcessBuilder(sqlite, file.toString(), "VACUUM INTO '" + backup + "'").start();
    for (int sent = 0; copy.isAlive() && sent < 50_000; sent++) {
      fill(store, 1);
    }
    assertThat(copy.exitValue()).isZero();

    storage.close();
    folder = backup.getParent();
    open();
    assertThat(store.queue().size()).isGreaterThanOrEqualTo(before);
  }

  @Test
  @Tag("slow")
  void anUnusableTemporaryFolderIsNamed() throws Exception {
    storage.close();
    Path missing = dataDir.resolve("missing");
    Process process =
        Programs.java(StoreRepair.class, List.of("-Djava.io.tmpdir=" + missing), folder.toString())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .contains(missing + " (java.io.tmpdir), which does not exist", "-Dorg.sqlite.tmpdir");
    assertThat(process.waitFor()).isOne();
  }

  private void assertRefusing(String reason) {
    for (Runnable call : List.<Runnable>of(() -> fill(store, 1), store.queue()::probe)) {
      assertThatThrownBy(call::run)
          .isInstanceOf(StoreUnavailableException.class)
          .hasMessageContainingAll(file.toString(), reason);
    }
  }

  /** Returns the texts that were on them. */
  private Set<String> zeroPagesWith(String... texts) throws IOException {
    String content = Files.readString(file, ISO_8859_1);
    Set<String> hit = new HashSet<>();
    try (RandomAccessFile raw = new RandomAccessFile(file.toFile(), "rw")) {
      for (String text : texts) {
        int start = content.indexOf(text) / PAGE * PAGE;
        Pattern.compile("m\\d{4}\\.")
            .matcher(content.substring(start, start + PAGE))
            .results()
            .forEach(found -> hit.add(found.group()));
        raw.seek(start);
        raw.write(new byte[PAGE]);
      }
    }
    return hit;
  }

  private void sql(String... statements) {
    try (Connection tool = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = tool.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private void open() {
    storage = EmbeddedStores.open(folder, Clock.SYSTEM, Transactions.PLAIN, KeyRing.none());
    store = storage.open("mail");
  }
}

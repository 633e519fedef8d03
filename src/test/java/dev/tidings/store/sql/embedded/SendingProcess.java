package dev.tidings.store.sql.embedded;

import dev.tidings.Message;
import dev.tidings.Programs;
import dev.tidings.config.Configuration;
import dev.tidings.config.TransportCatalog;
import dev.tidings.runtime.Deployments;
import dev.tidings.runtime.Host;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.runtime.PlainHost;
import dev.tidings.runtime.ThreadTransactions;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import dev.tidings.store.sql.CommitTable;
import dev.tidings.store.sql.Transactions;
import dev.tidings.store.sql.embedded.Journal.Event;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** An application on an embedded store that sends until it is killed, and keeps a journal. */
final class SendingProcess {
  /** The property with the URL of its {@link Books}, if it has them. */
  static final String BOOKS = "books";

  private static final Logger LOG = Logger.getLogger("dev.tidings");

  /** A window of 50 takes far longer than an outcome may take to be recorded. */
  private static final int RECEIVER_MILLIS = 6;

  private SendingProcess() {}

  /** What it prints goes to the file {@code output} beside the journal. */
  static Process start(Path folder, Path journal) throws IOException {
    // A killed process leaves the driver's native library behind.
    String library = "-Dorg.sqlite.tmpdir=" + journal.getParent();
    // This locale has digits of its own, which must not get into SQL.
    List<String> options = List.of(library, "-Duser.language=ar", "-Duser.country=EG");
    return start(System.getProperty("java.class.path"), options, folder, journal, 0);
  }

  static Process start(String classPath, List<String> options, Path folder, Path journal, int life)
      throws IOException {
    List<String> all = new ArrayList<>(options);
    all.add("-XX:TieredStopAtLevel=1");
    return Programs.java(
            classPath, SendingProcess.class, all, folder.toString(), journal.toString(), "" + life)
        .redirectOutput(journal.resolveSibling("output").toFile())
        .start();
  }

  public static void main(String[] arguments) throws IOException {
    LOG.setLevel(Level.SEVERE);
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          LOG.log(Level.SEVERE, thread.getName(), failure);
          Runtime.getRuntime().halt(1);
        });
    Journal journal = new Journal(Path.of(arguments[1]));
    ThreadTransactions transactions = new ThreadTransactions();
    String url = System.getProperty(BOOKS);
    Books books = url == null ? null : new Books(url);
    NotifierRegistry app = application(Path.of(arguments[0]), transactions, books, journal);
    journal.note(Event.OPENING, "");
    app.start();
    journal.note(Event.STARTED, "");
    new CrashLoad(app, transactions, books, journal, Integer.parseInt(arguments[2])).start();
    // Ends with its input, and so with the test's JVM.
    System.in.read();
    System.exit(0);
  }

  /** Not yet started. */
  static NotifierRegistry application(
      Path folder, ThreadTransactions transactions, @Nullable Books books, Journal journal) {
    Map<String, String> settings =
        Deployments.keys(
            "tidings.DataDir=" + folder.getParent(),
            "tidings.AppName=" + folder.getFileName(),
            "notifier.defaults.TimerInterval=20",
            "notifier.defaults.DelayedSend=20ms",
            "notifier.defaults.MaxQueueSize=100",
            "notifier.mail.Transport=noted",
            "notifier.mail.ThreadCount=3",
            "notifier.mail.MaxQueueSize=400",
            "notifier.hook.Transport=noted",
            "notifier.hook.ThreadCount=2",
            "notifier.push.Transport=noted",
            "notifier.push.ThreadCount=2",
            "notifier.sms.Transport=noted",
            "notice.crash.Route=push else sms");
    if (books != null) {
      settings.put("tidings.CommitDataSource", "jdbc/books");
    }
    Host host =
        new PlainHost() {
          @Override
          public DataSource dataSource(String key, String name) {
            return books.dataSource;
          }

          @Override
          public Transactions sharedTransactions() {
            return books.jta;
          }

          @Override
          public CommitTable.Jta newTransactions() {
            return books.newTransactions;
          }

          @Override
          public TransactionSynchronizationRegistry callerTransactions() {
            return transactions;
          }
        };
    Transport receiver = delivery -> receive(delivery, journal);
    return new NotifierRegistry(
        Configuration.of(settings), TransportCatalog.builtIn().with("noted", receiver), host);
  }

  /** It answers alike in every life, and refuses each tenth ordered message once. */
  private static Outcome receive(Delivery delivery, Journal journal) throws InterruptedException {
    Thread.sleep(RECEIVER_MILLIS);
    Message message = delivery.message();
    Outcome outcome = Outcome.delivered();
    if (message.to().stream().anyMatch(it -> it.startsWith(CrashLoad.GONE))) {
      outcome = Outcome.permanent(CrashLoad.GONE);
    } else if (message.inOrder() && message.text().endsWith("7") && delivery.attempt() == 1) {
      outcome = Outcome.retry("busy");
    }
    journal.note(
        outcome instanceof Outcome.Delivered ? Event.RECEIVED : Event.REFUSED,
        delivery.id(),
        message.inOrder() ? message.about() + "/" + message.text() : "");
    return outcome;
  }
}

package dev.tidings.manage.jmx;

import static dev.tidings.manage.jmx.JmxUser.actor;
import static javax.management.openmbean.SimpleType.BOOLEAN;
import static javax.management.openmbean.SimpleType.INTEGER;
import static javax.management.openmbean.SimpleType.STRING;

import dev.tidings.manage.Administration;
import dev.tidings.manage.EncryptionView;
import dev.tidings.manage.ManagedNotifier;
import java.util.List;
import javax.management.openmbean.ArrayType;
import javax.management.openmbean.OpenDataException;

/** {@code dev.tidings:type=Notifiers}: what concerns an application as a whole. */
final class NotifiersBean extends OpenBean {
  private static final Table<EncryptionView> STORES =
      new Table<EncryptionView>("StoreEncryption", "How a store is encrypted")
          .text("store", "embedded, or a JNDI name", EncryptionView::store)
          .text("keys", "Each key's fingerprint and state", NotifiersBean::keys)
          .column(
              "plainRows",
              BOOLEAN,
              "Whether it may hold rows that are not encrypted",
              EncryptionView::plainRows)
          .column(
              "rewriting", BOOLEAN, "Whether old rows are being rewritten", it -> it.rewriting())
          .column(
              "rewritePercent", INTEGER, "How far the rewrite has come", it -> it.rewritePercent())
          .column(
              "migrationPercent",
              INTEGER,
              "How far the migration of an older format's history has come",
              EncryptionView::migrationPercent)
          .text("fault", "What is wrong with its keys", EncryptionView::fault);

  NotifiersBean(Administration administration) throws OpenDataException {
    super("The notifiers of one application");
    attribute(
        "Names",
        ArrayType.getArrayType(STRING),
        "The names of all notifiers, sorted",
        () -> administration.notifiers().stream().map(ManagedNotifier::name).toArray(String[]::new),
        null);
    table("Encryption", "Which keys each durable store needs", STORES, administration::encryption);
    action(
            "add",
            "Adds a notifier, which holds across restarts. Its secrets and Store come from the configuration, under its name")
        .parameter("name", "Lower-case letters, digits and hyphens")
        .parameter("settings", "For example: Transport=inbox; ThreadCount=2")
        .runs(it -> administration.add(it.get(0), Assignments.parse(it.get(1)), actor()));
    action("remove", "Removes a notifier that was added at run time, unless it holds messages")
        .parameter("name", "The notifier's name")
        .runs(it -> administration.remove(it.get(0), actor()));
    action(
            "adoptEnvironment",
            "Makes the stores this tidings.Environment's, so that what they hold is sent")
        .runs(it -> administration.adoptEnvironment(actor()));
    new HistoryOperations(administration).declareOn(this);
    new NoticeOperations(administration.notices()).declareOn(this);
  }

  private static List<String> keys(EncryptionView store) {
    return store.keys().stream()
        .map(it -> it.fingerprint() + "=" + Table.shown(it.state()))
        .toList();
  }
}

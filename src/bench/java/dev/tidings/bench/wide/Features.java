package dev.tidings.bench.wide;

import java.util.List;

/** The table of what is timed. In every unit, less is better. */
final class Features {
  private static final String EACH = "ms/message";
  private static final String CALL = "ms";
  private static final String CPU = "% of a core";

  private Features() {}

  static List<Feature<?>> all(Peers peers, Databases databases) {
    Class<Access> any = Access.class;
    Class<Program> program = Program.class;
    Class<HttpAccess> http = HttpAccess.class;
    Class<JavaAccess> java = JavaAccess.class;
    return List.of(
        new Feature<>("static-get", http, 16, "requests at once", "ms/request", Sending::staticGet),
        new Feature<>(
            "send-memory", program, 200, "characters", EACH, Sending.singly(Deployments.MEMORY)),
        new Feature<>(
            "send-embedded", program, 200, "characters", EACH, Sending.singly(Deployments.INBOX)),
        new Feature<>(
            "send-limited", program, 200, "characters", EACH, Sending.singly(Deployments.LIMITED)),
        new Feature<>("smtp", program, 2000, "characters", EACH, Sending.to(peers.smtp)),
        new Feature<>(
            "smtp-parts",
            program,
            2000,
            "characters",
            EACH,
            Sending.to(peers.smtp, Sending::withParts)),
        new Feature<>("webhook", program, 500, "characters", EACH, Sending.to(peers.webhook)),
        new Feature<>("http", program, 140, "characters", EACH, Sending.to(peers.http)),
        new Feature<>("smpp", program, 140, "characters", EACH, Sending.to(peers.smpp)),
        new Feature<>("fcm", program, 150, "characters", EACH, Sending.to(peers.fcm)),
        new Feature<>("apns", program, 150, "characters", EACH, Sending.to(peers.apns)),
        new Feature<>("receipts", program, 1000, "receipts", EACH, Sending::receipts),
        new Feature<>("template", program, 5, "lines of an order", EACH, Sending::template),
        new Feature<>("notice-one", program, 1, "devices", CALL, Tellings::toOne),
        new Feature<>("notice-many", program, 1000, "people", CALL, Tellings::toMany),
        new Feature<>("notice-preview", any, 100, "characters", CALL, Tellings::preview),
        new Feature<>("notice-cancel", any, 500, "people", CALL, Tellings::cancel),
        new Feature<>(
            "search-address", any, 50, "entries found", CALL, Support.search(Support::address)),
        new Feature<>(
            "search-person", any, 50, "entries found", CALL, Support.search(person -> person)),
        new Feature<>("cancel", any, 500, "messages waiting", CALL, Support::cancel),
        new Feature<>(
            "cancel-about", Access.Matters.class, 500, "messages", CALL, Support::cancelAbout),
        new Feature<>(
            "forget-address", Access.Erasing.class, 200, "messages", CALL, Support.forget(true)),
        new Feature<>(
            "forget-person", Access.Erasing.class, 200, "messages", CALL, Support.forget(false)),
        new Feature<>("content", program, 2000, "characters", CALL, Support::content),
        new Feature<>("resend", program, 200, "messages", CALL, Support::resend),
        new Feature<>("causes", any, 2000, "dead letters", CALL, Failures::causes),
        new Feature<>("replay", any, 500, "dead letters", CALL, Failures::replay),
        new Feature<>(
            "migration", java, 10_000, "messages", CALL, (unused, size) -> Migration.millis(size)),
        new Feature<>(
            "drain-postgres",
            java,
            1500,
            "messages",
            EACH,
            (unused, size) -> databases.drainPostgres(size)),
        new Feature<>(
            "drain-mariadb",
            java,
            1500,
            "messages",
            EACH,
            (unused, size) -> databases.drainMariaDb(size)),
        new Feature<>("idle", program, 10, "notifiers", CPU, Idling.at("500")),
        new Feature<>("idle-1ms", program, 1, "notifiers", CPU, Idling.at("1")));
  }
}

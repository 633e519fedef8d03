package dev.tidings.engine.lifecycle;

import dev.tidings.Arrival;
import dev.tidings.DeadLetters;
import dev.tidings.HistoryEntry;
import dev.tidings.Message;
import dev.tidings.NotifierEvent;
import dev.tidings.engine.lifecycle.Event.Settled;
import dev.tidings.notice.QuietStep;
import dev.tidings.spi.Progress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every rule of a message's life, as one pure function. {@code docs/contributing/code.md} has the
 * diagram. An event that does not fit the message's phase changes nothing, so any may be applied
 * twice. An instance is the scratch copy of one call.
 */
public final class MessageLifecycle {
  private static final String SEND_IN_DOUBT =
      "In doubt: it is unknown whether the sender's transaction committed. Replay this message if"
          + " it did, and discard it if not.";
  private static final String CANCEL_IN_DOUBT =
      "In doubt: it is unknown whether the transaction that cancelled it committed. Discard this"
          + " message if it did, and replay it if not.";

  private static final String OVER_ITS_SHARE =
      "Its endpoint is failing, and a tenth of MaxQueueSize already waits for it";

  /** Stands among a message's batches for those that have ended in an unknown way. */
  private static final String DOUBTFUL = "?";

  private final MessageRecord before;
  private final long now;
  private Labels labels;
  private String notifier;
  private Phase phase;
  private long dueAt;
  private long expiresAt;
  private int attempts;
  private boolean hasTurn;
  private int elseOf;
  private int afterOf;
  private int delivered;
  private boolean skipsWindow;
  private int stoodInFor;
  private boolean awaitsReceipt;
  private Stop stop;
  private boolean underWay;
  private List<String> batches;
  private Supplier<AttemptLog> log;
  private @Nullable UnaryOperator<Message> rewrite;
  private List<NotifierEvent> raised = List.of();

  private MessageLifecycle(MessageRecord message, long now) {
    this.now = now;
    before = message;
    labels = message.labels();
    notifier = message.notifier();
    phase = message.phase();
    dueAt = message.dueAt();
    expiresAt = message.expiresAt();
    attempts = message.attempts();
    hasTurn = message.waits().hasTurn();
    elseOf = message.waits().elseOf();
    afterOf = message.waits().afterOf();
    delivered = message.waits().delivered();
    skipsWindow = message.waits().skipsWindow();
    stoodInFor = message.waits().stoodInFor();
    awaitsReceipt = message.waits().awaitsReceipt();
    stop = message.stop();
    underWay = message.underWay();
    batches = message.batches();
    log = message.log();
  }

  /** The message after an event at the store's time {@code now}, and what follows from that. */
  public static Transition apply(MessageRecord message, Event event, long now) {
    MessageLifecycle next = new MessageLifecycle(message, now);
    if (message.phase() != Phase.ERASED) {
      next.on(event);
      next.enforceStop();
    }
    return new Transition(message, next.state(), next.rewrite, next.raised);
  }

  private void on(Event event) {
    if (event instanceof Event.Simple simple) {
      on(simple);
    } else if (event instanceof Settled settled) {
      settle(settled);

    } else if (event instanceof Event.Joined joined) {
      join(joined.batch());
    } else if (event instanceof Event.Abandoned abandoned) {
      abandon(abandoned);
    } else if (event instanceof Event.AddressErased erased) {
      eraseAddresses(erased.digests());
    } else if (event instanceof Event.TurnCame turn) {
      takeTurn(turn.waited());
    } else if (event instanceof Event.StepsDelivered steps) {
      skipIfNeedless(steps.steps());
    } else if (event instanceof Event.StepsPending steps) {
      takeOver(steps.steps());
    } else if (event instanceof Event.StepPostponed step) {
      keepGapTo(step.other());
    } else if (event instanceof Event.Replayed replayed) {
      replay(replayed.by());
    } else if (event instanceof Event.Discarded discarded) {
      discard(discarded.by());
    } else if (event instanceof Event.Moved moved) {
      move(moved);
    } else {
      receive((Event.ReceiptCame) event);
    }
  }

  private void on(Event.Simple event) {
    switch (event) {
      case COMMITTED -> commit();
      case CLAIMED -> claim();
      case SHED -> shed();
      case CANCELLED -> stopAs(Stop.CANCEL);
      case DOUBTED -> stopAs(Stop.DOUBT);
      case ERASED -> erase();
      case HELD -> phase = phase == Phase.READY && !underWay ? Phase.HELD : phase;
      case RELEASED -> phase = phase == Phase.HELD ? Phase.READY : phase;
      case EXPIRED -> expire();
    }
  }

  // Sending

  /** A route's waits count from here, and its later steps have that much longer to expire. */
  private void commit() {
    if (phase != Phase.STAGED) {
      return;
    }
    batches = List.of();
    if (before.plan().skipped()) {
      end(Phase.SKIPPED);
      return;
    }
    long start = Math.max(now, before.plan().notBefore());
    if (afterOf != 0 || (before.plan().delayMillis() > 0 && !skipsWindow)) {
      postponeTo(start + before.plan().delayMillis(), dueAt);
    }
    dueAt = Math.max(dueAt, start);
    phase = before.takesTurns() || elseOf != 0 ? Phase.BLOCKED : Phase.READY;
    skipIfNeedless(0);
  }

  private void join(String batch) {
    if (phase == Phase.STAGED && !batches.contains(batch)) {
      batches = Stream.concat(batches.stream(), Stream.of(batch)).toList();
    }
  }

  /** The last batch to let go of a staged message ends it. */
  private void abandon(Event.Abandoned event) {
    if (phase != Phase.STAGED || !batches.contains(event.batch())) {
      return;
    }
    batches = batches.stream().filter(it -> !it.equals(event.batch())).toList();
    if (event.inDoubt()) {
      join(DOUBTFUL);
    }
    if (batches.equals(List.of(DOUBTFUL)) && !before.plan().skipped()) {
      batches = List.of();
      die(Phase.IN_DOUBT, SEND_IN_DOUBT);
    } else if (batches.stream().allMatch(DOUBTFUL::equals)) {
      end(Phase.ERASED);
    }
  }

  // Cancelling and erasing

  private void stopAs(Stop how) {
    if (!phase.hasEnded() && !before.plan().skipped() && how.compareTo(stop) > 0) {
      stop = how;
    }
  }

  /** A stop waits for the end of an attempt that is under way, and for that of a staging batch. */
  private void enforceStop() {
    if (stop == Stop.NONE || underWay || phase == Phase.STAGED) {
      return;
    }
    Stop how = stop;
    stop = Stop.NONE;
    if (how == Stop.ERASE || phase == Phase.ERASED) {
      end(Phase.ERASED);
    } else if (how == Stop.CANCEL && phase != Phase.DELIVERED && phase != Phase.SKIPPED) {
      end(Phase.CANCELLED);
    } else if (!phase.hasEnded() && phase != Phase.IN_DOUBT) {
      die(Phase.IN_DOUBT, CANCEL_IN_DOUBT);
    }
  }

  /** Until it can end, it keeps only what it takes to release the next of its matter or route. */
  private void erase() {
    if (stop != Stop.ERASE && (underWay || phase == Phase.STAGED)) {
      boolean covered = log.get().covered();
      setLog(AttemptLog.EMPTY.with(it -> it.covered = covered));
      labels = labels.withoutPerson();
      rewrite = any -> Message.builder().build();
    }
    stop = Stop.ERASE;
  }

  /** A message to several people loses the addresses, and still goes to the others. */
  private void eraseAddresses(Set<String> digests) {
    Set<String> recipients = log.get().recipients().keySet();
    if (Collections.disjoint(digests, recipients)) {
      return;
    } else if (digests.containsAll(recipients)) {
      erase();
      return;
    }
    setLog(log.get().without(digests));
    if (underWay) {
      note(it -> it.erased.addAll(digests));
    }
    UnaryOperator<List<String>> others =
        all -> all.stream().filter(it -> !digests.contains(Digests.ofAddress(it))).toList();
    rewrite =
        message ->
            message.toBuilder()
                .to(others.apply(message.to()))
                .cc(others.apply(message.cc()))
                .bcc(others.apply(message.bcc()))
                .build();
  }

  // Attempts

  private void claim() {
    if (awaitsReceipt) {
      followReceipts();
    } else {
      keepOutOfQuietHours();
    }
  }

  private void settle(Settled outcome) {
    if (!phase.isWaiting()) {
      return;
    }
    underWay = false;
    attempts = outcome.attempts();
    if (stop != Stop.ERASE && !outcome.log().equals(AttemptLog.EMPTY)) {
      raised = rejectionsOf(outcome);
      setLog(log.get().plus(outcome.log()));
    }
    switch (outcome.result()) {
      case DELIVERED -> end(Phase.DELIVERED);
      case AWAITING -> awaitReceipt(outcome.delayMillis());
      case UNCONFIRMED -> endUnconfirmed();
      case NOT_ALLOWED -> skip("not-allowed");
      case EXPIRED -> end(Phase.EXPIRED);
      case POSTPONED -> dueAt = now + outcome.delayMillis();
      case HANDED_BACK -> {}
      case DEAD -> giveUp(outcome.pendingSteps());
    }
    followReceipts();
  }

  private List<NotifierEvent> rejectionsOf(Settled outcome) {
    List<NotifierEvent> events = new ArrayList<>();
    for (NotifierEvent.RecipientRejected it : outcome.rejections()) {
      if (!log.get().erased().contains(Digests.ofAddress(it.recipient()))) {
        events.add(
            new NotifierEvent.RecipientRejected(
                notifier,
                before.id(),
                it.recipient(),
                it.gone(),
                it.cause(),
                it.since(),
                labels.personOrNull(),
                labels.aboutOrNull()));
      }
    }
    return events;
  }

  /** It leaves no dead letter if another device of its step, or a later step, makes up for it. */
  private void giveUp(int pendingSteps) {
    int step = labels.step();
    awaitsReceipt = false;
    if (log.get().covered() && (delivered >> step != 0 || pendingSteps >> (step + 1) != 0)) {
      end(Phase.DISCARDED);
    } else {
      phase = Phase.DEAD;
      dueAt = now;
      hasTurn = false;
    }
  }

  private void move(Event.Moved move) {
    if (phase != Phase.READY) {
      return;
    }
    HistoryEntry.Move noted =
        new HistoryEntry.Move(Instant.ofEpochMilli(now), notifier, move.notifier());
    note(it -> it.moves.add(noted));
    notifier = move.notifier();
    awaitsReceipt = false;
    attempts = 0;
    dueAt = now;
    Message prepared = move.prepared();
    if (prepared != null) {
      // An address may have been erased from the stored message while the attempt ran.
      rewrite =
          stored -> stored.recipients().size() < prepared.recipients().size() ? stored : prepared;
    }
  }

  private void expire() {
    if (!phase.hasEnded() && phase != Phase.STAGED && !underWay && expiresAt <= now) {
      end(Phase.EXPIRED);
    }
  }

  // Receipts

  /** Should it go again, all of it must. */
  private void awaitReceipt(long millis) {
    note(it -> it.progress = Progress.NONE);
    awaitsReceipt = true;
    skipsWindow = true;
    dueAt = now + millis;
  }

  /** A failure that has come just now must not be taken for silence. */
  private void endUnconfirmed() {
    if (!hasFailed()) {
      note(it -> it.reason = Transition.NO_RECEIPT);
      end(Phase.DELIVERED);
    }
  }

  private void receive(Event.ReceiptCame event) {
    Arrival arrival = event.arrival();
    String address = arrival.recipient();
    Set<String> recipients = log.get().recipients().keySet();
    // A forwarded mail bounces under an address that the message does not have.
    String named =
        address == null
            ? ""
            : Stream.of(Digests.ofAddress(address), Digests.ofEndpoint(address))
                .filter(recipients::contains)
                .findFirst()
                .orElse("");
    Receipt receipt =
        new Receipt(
            event.at(), event.notifier(), arrival.state(), arrival.status(), event.part(), named);
    // Providers often disguise who has complained, and a complaint holds for the whole message.
    boolean ofNobody =
        address != null
            && named.isEmpty()
            && recipients.size() > 1
            && arrival.state() != Arrival.State.COMPLAINED;
    if (stop == Stop.ERASE
        || phase == Phase.STAGED
        || ofNobody
        || log.get().receipts().stream().anyMatch(receipt::repeats)) {
      return;
    }
    note(it -> it.receipts.add(receipt));
    if (arrival.state() != Arrival.State.UNKNOWN) {
      raised = eventsOf(event, named.isEmpty() ? null : address);
      followReceipts();
    }
  }

  private List<NotifierEvent> eventsOf(Event.ReceiptCame event, @Nullable String recipient) {
    Arrival it = event.arrival();
    String person = labels.personOrNull();
    String about = labels.aboutOrNull();
    String providerId =
        Objects.requireNonNullElse(
            it.providerId(), Objects.requireNonNullElse(log.get().providerId(), ""));
    NotifierEvent receipt =
        new NotifierEvent.Receipt(
            event.notifier(),
            before.id(),
            providerId,
            it.state(),
            it.status(),
            event.part().number(),
            event.part().of(),
            recipient,
            person,
            about);
    return recipient == null || it.state() != Arrival.State.FAILED
        ? List.of(receipt)
        : List.of(
            receipt,
            new NotifierEvent.RecipientRejected(
                event.notifier(),
                before.id(),
                recipient,
                it.gone(),
                it.status(),
                null,
                person,
                about));
  }

  /**
   * What has arrived needs no fallback, retry or replay. What has failed falls due, and its handler
   * hands it on. Both wait for the outcome of an attempt that is under way.
   */
  private void followReceipts() {
    if (underWay
        || phase.hasEnded()
        || log.get().receipts().isEmpty()
        || log.get().attempts().isEmpty()) {
      return;
    }
    Arrival.State arrival = Receipt.arrival(log.get(), notifier);
    boolean whole = awaitsReceipt || log.get().progress().isEmpty();
    if (whole && arrival.compareTo(Arrival.State.ARRIVED) >= 0) {
      end(Phase.DELIVERED);
    } else if (awaitsReceipt && hasFailed()) {
      dueAt = Math.min(dueAt, now);
    }
  }

  private boolean hasFailed() {
    return Receipt.failure(log.get(), notifier).isPresent();
  }

  // Dead letters

  private void shed() {
    if ((phase == Phase.READY || phase == Phase.BLOCKED) && !underWay && !awaitsReceipt) {
      die(Phase.DEAD, OVER_ITS_SHARE);
    }
  }

  private void die(Phase deadPhase, String cause) {
    note(it -> it.cause = cause);
    dueAt = phase.isDeadLetter() ? dueAt : now;
    phase = deadPhase;
    hasTurn = false;
  }

  /** Its route has gone on without it, but in its matter it waits for a turn again. */
  private void replay(String by) {
    if (phase.isDeadLetter() && expiresAt > now) {
      noteAction(DeadLetters.Job.Action.REPLAY, by);
      phase = before.takesTurns() || elseOf != 0 ? Phase.BLOCKED : Phase.READY;
      attempts = 0;
      dueAt = Math.max(now, before.plan().notBefore());
      if (!awaitsReceipt && !log.get().receipts().isEmpty()) {
        note(it -> it.receipts.replaceAll(Receipt::afterReplay));
      }
      skipIfNeedless(0);
    }
  }

  private void discard(String by) {
    if (phase.isDeadLetter()) {
      noteAction(DeadLetters.Job.Action.DISCARD, by);
      end(Phase.DISCARDED);
    }
  }

  private void noteAction(DeadLetters.Job.Action action, String by) {
    HistoryEntry.Action noted =
        new HistoryEntry.Action(Instant.ofEpochMilli(now), action, by, Instant.ofEpochMilli(dueAt));
    note(it -> it.actions.add(noted));
  }

  // Matters and routes

  private void takeTurn(boolean waited) {
    if (phase == Phase.BLOCKED && before.takesTurns()) {
      hasTurn = true;
      unblock(waited);
    }
  }

  private void skipIfNeedless(int moreDelivered) {
    delivered |= phase.hasEnded() ? 0 : moreDelivered;
    boolean unstarted = phase == Phase.READY && !underWay && attempts == 0 && !awaitsReceipt;
    if ((phase == Phase.BLOCKED && (elseOf & delivered) != 0)
        || (unstarted && (stoodInFor & delivered) != 0)) {
      skip("not-needed");
    }
  }

  private void skip(String reason) {
    note(it -> it.reason = reason);
    end(Phase.SKIPPED);
  }

  /** It goes, or goes sooner, once all that it waits for has ended undelivered. */
  private void takeOver(int pendingSteps) {
    if (!phase.isWaiting()) {
      return;
    }
    int unfailed = pendingSteps | delivered;
    if (elseOf != 0 && (elseOf & unfailed) == 0) {
      stoodInFor = elseOf;
      elseOf = 0;
      unblock(true);
    }
    if (afterOf != 0 && (afterOf & unfailed) == 0 && attempts == 0) {
      afterOf = 0;
      dueAt = Math.min(dueAt, awake(now));
      skipsWindow = true;
    }
  }

  private void unblock(boolean waited) {
    phase = phase == Phase.BLOCKED ? Phase.READY : phase;
    skipsWindow = waited;
    dueAt = Math.max(dueAt, now);
  }

  // Quiet hours

  /** They were planned around, but a retry, a backlog or a takeover can still run into them. */
  private void keepOutOfQuietHours() {
    if (phase == Phase.READY && !underWay) {
      // A clock that was set back has taken the due time with it, but not the sender's own time.
      dueAt = Math.max(dueAt, before.plan().notBefore());
      postponeTo(awake(now), Math.max(dueAt, now));
    }
  }

  /** The steps that wait for a postponed one keep their distance from it. */
  private void keepGapTo(MessageRecord other) {
    boolean waitsForIt = ((elseOf | afterOf) & 1 << other.labels().step()) != 0;
    if (waitsForIt && phase.isWaiting() && attempts == 0) {
      long gap = Math.max(0, gapOf(before) - gapOf(other));
      postponeTo(other.dueAt() + gap, Math.max(dueAt, now));
    }
  }

  /** What is postponed has that much longer until it expires. */
  private void postponeTo(long time, long from) {
    if (time > from) {
      dueAt = time;
      expiresAt += expiresAt == MessageRecord.NEVER ? 0 : time - from;
    }
  }

  /** The first moment from {@code time} on at which it may go. */
  private long awake(long time) {
    long earliest = Math.max(time, before.plan().notBefore());
    QuietStep quiet = labels.isOfNotice() ? log.get().quiet() : null;
    return quiet == null
        ? earliest
        : quiet.time().endFrom(Instant.ofEpochMilli(earliest)).toEpochMilli();
  }

  private static long gapOf(MessageRecord message) {
    QuietStep quiet = message.log().get().quiet();
    return quiet == null ? 0 : quiet.gap().toMillis();
  }

  // The result

  /**
   * What awaits its receipt has been delivered, though a cancellation or its expiry ends the wait.
   */
  private void end(Phase end) {
    if (end != Phase.ERASED) {
      setLog(log.get().ended());
    }
    boolean cutShort = awaitsReceipt && (end == Phase.CANCELLED || end == Phase.EXPIRED);
    phase = cutShort && !hasFailed() ? Phase.DELIVERED : end;
    awaitsReceipt = false;
    dueAt = now;
  }

  private void note(Consumer<AttemptLog.Builder> change) {
    setLog(log.get().with(change));
  }

  private void setLog(AttemptLog changed) {
    log = () -> changed;
  }

  private MessageRecord state() {
    return new MessageRecord(
        before.id(),
        before.seq(),
        labels,
        before.plan(),
        notifier,
        phase,
        dueAt,
        expiresAt,
        attempts,
        new Waits(hasTurn, elseOf, afterOf, delivered, skipsWindow, stoodInFor, awaitsReceipt),
        stop,
        underWay,
        batches,
        log);
  }
}

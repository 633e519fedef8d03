package dev.tidings.runtime;

import dev.tidings.Arrival;
import dev.tidings.Cancellation;
import dev.tidings.DeadLetters;
import dev.tidings.Fed;
import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.MessageStatus;
import dev.tidings.Notifier;
import dev.tidings.engine.Intake;
import dev.tidings.engine.lifecycle.Selector;
import dev.tidings.engine.store.Envelope;
import dev.tidings.engine.store.Submission;
import dev.tidings.engine.store.Transaction;
import dev.tidings.store.MessageStore;
import dev.tidings.text.Spelling;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Hands a caller's messages to a notifier's engine. It looks that up at each call, so injecting one
 * starts nothing. With a CDI proxy as its lookup it is serializable, as a field of a session-scoped
 * bean or a stateful EJB must be.
 */
public record QueuedNotifier(String name, Lookup lookup, boolean joinsTransaction)
    implements Notifier, Serializable {
  /** Finds a notifier by its name. */
  public interface Lookup {
    RunningNotifier running(String name);
  }

  @Override
  public String send(Message message, Duration wait) {
    return acceptOne(message, wait).orThrow().get(0);
  }

  @Override
  public Optional<String> trySend(Message message) {
    return acceptOne(message, Duration.ZERO).ids().stream().findFirst();
  }

  @Override
  public List<String> sendAll(List<Message> messages) {
    RunningNotifier notifier = running();
    List<Envelope> envelopes = new ArrayList<>(messages.size());
    try (HeapBudget budget = new HeapBudget()) {
      for (Message message : messages) {
        try {
          envelopes.add(notifier.preparation().prepare(message, budget));
        } catch (InvalidMessageException.TooLarge e) {
          throw e;
        } catch (InvalidMessageException e) {
          throw new InvalidMessageException(
              "Message %s of %s: %s"
                  .formatted(envelopes.size() + 1, messages.size(), e.getMessage()));
        }
      }
      return envelopes.isEmpty() ? List.of() : accept(notifier, envelopes, Duration.ZERO).orThrow();
    }
  }

  @Override
  public Fed feed(Stream<Message> messages) {
    RunningNotifier notifier = running();
    Intake intake = notifier.engine().intake();
    MessageStore store = notifier.store().messages();
    return new Feed<Message, Envelope>(
            "notifier '" + name + "'",
            (message, budget) -> {
              Envelope it = notifier.preparation().prepare(message, budget);
              return new Feed.Item<>(it, it.message().size(), 1, intake.feedBatch(), null);
            },
            batch ->
                intake.feed(store.autoCommit(), Submission.of(name, batch), any -> intake) != null,
            notifier.app().platform().scheduler())
        .run(messages);
  }

  @Override
  public void report(List<Arrival> arrivals) {
    running().engine().receipts().report(arrivals);
  }

  @Override
  public Cancellation cancel(String id) {
    return cancel(new Selector.ById(Spelling.trim(id), name));
  }

  @Override
  public Cancellation cancelAbout(String about) {
    return cancel(new Selector.ByMatter(Spelling.trim(about), name));
  }

  @Override
  public Notifier outsideTransaction() {
    return new QueuedNotifier(name, lookup, false);
  }

  @Override
  public Optional<MessageStatus> status(String id) {
    return running().engine().status(id);
  }

  @Override
  public DeadLetters deadLetters() {
    return running().engine().deadLetters();
  }

  @Override
  public String toString() {
    return "Notifier " + name;
  }

  private RunningNotifier running() {
    return lookup.running(name);
  }

  private Cancellation cancel(Selector selector) {
    return join(running(), it -> it.cancel(selector), () -> Cancellation.NONE);
  }

  private Intake.Answer acceptOne(Message message, Duration wait) {
    RunningNotifier notifier = running();
    try (HeapBudget budget = new HeapBudget()) {
      return accept(notifier, List.of(notifier.preparation().prepare(message, budget)), wait);
    }
  }

  private Intake.Answer accept(RunningNotifier notifier, List<Envelope> envelopes, Duration wait) {
    return join(
        notifier,
        it -> notifier.engine().intake().add(it, envelopes, wait),
        () ->
            new Intake.Answer(
                envelopes.stream().map(any -> UUID.randomUUID().toString()).toList(), null));
  }

  private <T> T join(RunningNotifier notifier, Function<Transaction, T> calls, Supplier<T> doomed) {
    CallerTransaction transaction =
        joinsTransaction ? notifier.app().transaction() : CallerTransaction.NONE;
    return transaction.join(notifier.store().messages(), calls, doomed);
  }
}

package dev.tidings.engine.lifecycle;

import org.jspecify.annotations.Nullable;

/**
 * Work that has been stored for the store to do, because it is large or its messages are locked. It
 * is in force from its commit on: whoever loads a message first applies the requests that cover it.
 * So a caller's transaction only has to add one row.
 */
public sealed interface Request {
  /** What happens to the message under this request; null if it does not cover it. */
  @Nullable Event eventFor(MessageRecord message, long claim);

  /** How the transaction that made a {@link Withdraw} stands. */
  enum Status {
    OPEN,
    COMMITTED,
    ROLLED_BACK,
    UNKNOWN
  }

  /**
   * A cancellation or an erasure.
   *
   * @param before it covers only messages with a lower {@code seq}, and so none sent after it
   * @param batch the batch that it waits for while it is open
   */
  record Withdraw(Selector selector, long before, Status status, String batch) implements Request {
    public boolean covers(MessageRecord message) {
      return message.seq() < before && selector.picks(message);
    }

    public Withdraw as(Status outcome) {
      return new Withdraw(selector, before, outcome, "");
    }

    @Override
    public @Nullable Event eventFor(MessageRecord message, long claim) {
      if (!covers(message)) {
        return null;
      }
      return switch (status) {
        case OPEN -> Event.Simple.HELD;
        case COMMITTED -> selector.event();
        case ROLLED_BACK -> Event.Simple.RELEASED;
        case UNKNOWN -> Event.Simple.DOUBTED;
      };
    }
  }

  /** The outcome of an attempt, at a message that a caller's transaction had locked just then. */
  record Settle(String id, long claim, Event.Settled outcome) implements Request {
    @Override
    public @Nullable Event eventFor(MessageRecord message, long held) {
      return message.id().equals(id) && held == claim ? outcome : null;
    }
  }

  /** A review that met another transaction's lock. */
  record Revisit(Review review) implements Request {
    @Override
    public @Nullable Event eventFor(MessageRecord message, long claim) {
      return review instanceof Review.Route route
              && route.notice().equals(message.labels().notice())
              && route.route() == message.labels().route()
          ? new Event.StepsDelivered(route.delivered())
          : null;
    }
  }
}

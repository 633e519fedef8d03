package dev.tidings.runtime;

import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.StoreEnvironment;
import dev.tidings.engine.thread.ChoreLoop;
import dev.tidings.store.HistorySearch;
import dev.tidings.store.MessageStore;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A store, with what its notifiers share. {@code name} is the value of their {@code Store}. */
record OpenStore(
    String name,
    MessageStore messages,
    SealedTokens tokens,
    StoreEnvironment environment,
    ChoreLoop chores) {
  /** The first answer that any store has. One that is down cannot say no, so then this throws. */
  static <T> Optional<T> firstAnswer(
      List<OpenStore> stores, Function<OpenStore, Optional<T>> question) {
    StoreUnavailableException failure = null;
    for (OpenStore store : stores) {
      try {
        Optional<T> answer = question.apply(store);
        if (answer.isPresent()) {
          return answer;
        }
      } catch (StoreUnavailableException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
    return Optional.empty();
  }

  HistorySearch history() {
    return messages.history();
  }
}

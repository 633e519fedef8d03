package dev.tidings.engine.deadletter;

import dev.tidings.DeadLetter;
import dev.tidings.DeadLetters;
import dev.tidings.Message;
import dev.tidings.QueueFullException;
import dev.tidings.engine.store.DeadLetterStore;
import dev.tidings.text.Cursor;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A notifier's dead letters, replayed within its bound. */
public record DeadLetterBox(
    String notifier,
    DeadLetterStore store,
    DeadLetterMoves moves,
    DeadLetterJobs jobs,
    String actor)
    implements DeadLetters {

  @Override
  public Page list(@Nullable String after, int limit) {
    if (limit < 1 || limit > MAX_PAGE) {
      throw new IllegalArgumentException("limit is " + limit + "; it must be 1 to " + MAX_PAGE);
    }
    List<DeadLetter> found =
        store.page(after == null || after.isEmpty() ? "" : Cursor.parse(after), limit + 1);
    return found.size() <= limit
        ? new Page(List.copyOf(found), null)
        : new Page(List.copyOf(found.subList(0, limit)), found.get(limit - 1).id());
  }

  @Override
  public Optional<DeadLetter> find(String id) {
    return store.find(id);
  }

  @Override
  public Optional<Message> message(String id) {
    return store.message(id);
  }

  @Override
  public boolean replay(String id) {
    if (store.find(id).isEmpty()) {
      return false;
    }
    DeadLetterMoves.Result result = moves.replay(List.of(id), actor);
    if (result.reached() == 0) {
      throw new QueueFullException(notifier, moves.maxQueueSize());
    }
    return result.moved() == 1;
  }

  /** Goes through the ids once, so a message that dies again at once is not replayed twice. */
  @Override
  public int replayAll() {
    int replayed = 0;
    String after = "";
    while (after != null) {
      Page page = list(after, MAX_PAGE);
      List<String> ids =
          page.items().stream().filter(it -> !it.inDoubt()).map(DeadLetter::id).toList();
      DeadLetterMoves.Result result = moves.replay(ids, actor);
      replayed += result.moved();
      after = result.reached() < ids.size() ? null : page.next();
    }
    return replayed;
  }

  @Override
  public boolean discard(String id) {
    return moves.discard(List.of(id), actor).moved() > 0;
  }

  @Override
  public Job start(Job.Action action, Filter filter) {
    return jobs.start(action, filter, actor);
  }

  @Override
  public Optional<Job> job() {
    return jobs.job();
  }

  @Override
  public boolean stopJob() {
    return jobs.stop();
  }
}

package dev.tidings.store;

import dev.tidings.engine.lifecycle.Event;
import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.engine.lifecycle.Request;
import dev.tidings.engine.store.Transaction.End;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Ends the batches of one transaction, a slice of their rows a step. The first step decides: if the
 * rows need more than one, it stores the outcome, by which the next start can finish the job.
 */
final class BatchEnd implements PendingWork.Job {
  private final Deque<Map.Entry<Batch, String>> rows = new ArrayDeque<>();
  private final Storage storage;
  private final List<Batch> batches;
  private final End end;
  private final boolean sliced;
  private @Nullable List<RequestTable.Stored> requests;

  BatchEnd(Storage storage, List<Batch> batches, End end) {
    this.storage = storage;
    this.batches = batches;
    this.end = end;
    batches.forEach(batch -> batch.messages.forEach(id -> rows.add(Map.entry(batch, id))));
    sliced = rows.size() > Storage.SLICE;
    if (end != End.COMMITTED) {
      batches.forEach(batch -> storage.pending.abandoned.add(batch.id));
    }
  }

  /** For staged rows of a shared store, which are committed as soon as they can be seen. */
  static BatchEnd ofCommitted(Storage storage, List<String> ids) {
    Batch batch = new Batch("", false);
    batch.messages.addAll(ids);
    return new BatchEnd(storage, List.of(batch), End.COMMITTED);
  }

  @Override
  public boolean step() {
    List<Map.Entry<Batch, String>> slice = rows.stream().limit(Storage.SLICE).toList();
    boolean last = slice.size() == rows.size();
    List<RequestTable.Stored> known = requests;
    List<RequestTable.Stored> decided =
        slice.isEmpty() && batches.stream().allMatch(it -> it.requests.isEmpty() && !it.hasOutcome)
            ? List.of()
            : storage.write(
                unit -> {
                  List<RequestTable.Stored> all = known == null ? decide(unit) : known;
                  apply(unit, slice);
                  if (last) {
                    batches.stream()
                        .filter(batch -> batch.hasOutcome || storesOutcome())
                        .forEach(batch -> unit.counters().delete(Batch.OUTCOME, batch.id));
                  }
                  return all;
                });
    requests = decided;
    slice.forEach(any -> rows.remove());
    if (last) {

      batches.forEach(batch -> storage.pending.abandoned.remove(batch.id));
      storage.pending.carryOut(decided);
    }
    return !last;
  }

  /** Returns the requests that are now to be carried out. */
  private List<RequestTable.Stored> decide(UnitOfWork unit) {
    Request.Status status = Request.Status.valueOf(end.name());
    List<RequestTable.Stored> all = new ArrayList<>();
    Map<String, KeyResolver.Takeover> takeovers = new HashMap<>();
    for (Batch batch : batches) {
      if (storesOutcome()) {
        unit.counters()
            .add(Batch.OUTCOME, batch.id, end == End.COMMITTED ? 1 : 0, MessageRecord.NEVER);
      }
      for (RequestTable.Stored open : batch.requests) {
        Request request = ((Request.Withdraw) open.request()).as(status);
        unit.requests().update(open.id(), request);
        all.add(new RequestTable.Stored(open.id(), open.seq(), request));
      }
      takeovers.putAll(batch.takeovers);
    }
    if (end == End.COMMITTED) {
      takeovers.values().forEach(takeover -> takeOver(unit, takeover).ifPresent(all::add));
    }
    return all;
  }

  /** If another sender has used the key meanwhile, this message is a repeat, and is cancelled. */
  private static Optional<RequestTable.Stored> takeOver(UnitOfWork unit, KeyResolver.Takeover it) {
    byte[] key = HexFormat.of().parseHex(it.key());
    unit.keys().withdraw(key, it.from());
    return unit.keys().offer(key, it.to()).equals(it.to())
        ? Optional.empty()
        : Optional.of(
            unit.request(new Request.Withdraw(it.newMessages(), 0, Request.Status.COMMITTED, "")));
  }

  private void apply(UnitOfWork unit, List<Map.Entry<Batch, String>> slice) {

    List<String> ids = slice.stream().map(Map.Entry::getValue).distinct().toList();
    Map<String, UnitOfWork.Locked> locked = unit.lockFree(ids);
    for (Map.Entry<Batch, String> staged : slice) {
      UnitOfWork.Locked row = locked.get(staged.getValue());
      if (row != null) {
        unit.apply(
            row,
            end == End.COMMITTED
                ? Event.Simple.COMMITTED
                : new Event.Abandoned(staged.getKey().id, end == End.UNKNOWN));
      }
    }
  }

  private boolean storesOutcome() {
    return sliced && end != End.UNKNOWN && !storage.isShared();
  }
}

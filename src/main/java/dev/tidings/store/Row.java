package dev.tidings.store;

import dev.tidings.engine.lifecycle.MessageRecord;
import dev.tidings.store.codec.Head;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message as it is stored, in the queue or in the history.
 *
 * @param key the stored digest of its key, in hex; empty if it has none
 * @param terms as {@link Terms#of} gave them
 */
record Row(MessageRecord message, Lease lease, Content content, String key, String terms) {
  /**
   * Which window has it. A store that one process has keeps the claim itself on the heap.
   *
   * @param started whether an attempt may be under way
   * @param crashes the earlier attempts in a row that began and left no outcome
   */
  record Lease(long claim, long until, boolean started, int crashes) {
    static final Lease NONE = new Lease(0, 0, false, 0);

    Lease released() {
      return new Lease(0, 0, false, crashes);
    }
  }

  /**
   * Where its envelope is. The parts are those of {@link Head}.
   *
   * @param inline the column's bytes; null if they were not read, and are not to be written
   */
  @SuppressWarnings("ArrayRecordComponent") // The bytes are never compared.
  record Content(byte @Nullable [] inline, boolean hasBody, int sharedPart) {
    static final Content NONE = new Content(null, false, 0);
  }

  String id() {
    return message.id();
  }

  Row with(MessageRecord changed) {
    return new Row(changed, lease, content, key, terms);
  }

  Row with(Content changed) {
    return new Row(message, lease, changed, key, terms);
  }

  static List<String> ids(Collection<Row> rows) {
    return rows.stream().map(Row::id).toList();
  }
}

package dev.tidings.store;

import dev.tidings.store.sql.Insert;
import dev.tidings.store.sql.Session;
import java.util.List;

/** {@code tidings_term}: the search index as a b-tree. */
record TermTable(Session session) {
  private static final String TABLE = "tidings_term";
  private static final Insert INSERT = new Insert(TABLE, "term, id");

  /** One term of one message. */
  record Posting(String term, String id) {
    static List<Posting> of(String id, List<String> terms) {
      return terms.stream().map(term -> new Posting(term, id)).toList();
    }
  }

  void insert(List<Posting> postings) {
    session.insert(INSERT, postings, TermTable::values);
  }

  void delete(List<Posting> postings) {
    session
        .dialect()
        .deleteKeys(session, TABLE, List.of("term", "id"), postings, TermTable::values);
  }

  void replace(String id, List<String> before, List<String> after) {
    delete(Posting.of(id, before.stream().filter(it -> !after.contains(it)).toList()));
    insert(Posting.of(id, after.stream().filter(it -> !before.contains(it)).toList()));
  }

  /** The last {@code max} ids in the range that have this term, last first. */
  List<String> ids(String term, IdRange range, int max) {
    return range.newest(session, TABLE, Session.PRIMARY, max, "term = ?", Terms.number(term));
  }

  private static Object[] values(Posting posting) {
    return new Object[] {Terms.number(posting.term()), posting.id()};
  }
}

package dev.tidings.store;

import dev.tidings.engine.lifecycle.Digests;
import dev.tidings.engine.lifecycle.Event;
import dev.tidings.engine.lifecycle.Phase;
import dev.tidings.engine.lifecycle.Request;
import dev.tidings.engine.lifecycle.Review;
import dev.tidings.store.UnitOfWork.Locked;
import dev.tidings.store.sql.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Loads the neighbours of messages that have changed, and tells each how the others stand.
 *
 * <p>On a shared store, two transactions may each end a message that the other still sees. So a
 * review is done under a lock of its own matter, route or notice. It waits for no lock: if that one
 * or a neighbour's is taken, it is stored as a request, and done after the commit.
 */
record Reviewer(UnitOfWork unit) {
  /** A database has room for only so many named locks. */
  private static final int MOST_LOCKS = 500;

  /** Returns false if any had to be put off. */
  boolean review(List<Review> reviews) {
    Map<String, Review> all = new LinkedHashMap<>();
    reviews.forEach(review -> all.merge(keyOf(review), review, Reviewer::merge));
    Map<String, Review.Matter> matters = new HashMap<>();
    Map<String, Review.Route> routes = new HashMap<>();
    for (String key : lock(all.keySet())) {
      Review review = all.remove(key);
      if (review instanceof Review.Matter matter) {
        matters.put(key, matter);
      } else if (review instanceof Review.Route route) {
        routes.put(key, route);
      } else if (review instanceof Review.Notice notice) {
        review(notice);
      }
    }
    List<Review> putOff = new ArrayList<>(all.values());
    putOff.addAll(reviewMatters(matters));
    putOff.addAll(reviewRoutes(routes));
    putOff.forEach(review -> unit.request(new Request.Revisit(review)));
    return putOff.isEmpty();
  }

  private List<Review> reviewMatters(Map<String, Review.Matter> matters) {
    Map<String, String> next = unit.queue().nextInLine(List.copyOf(matters.keySet()));
    Map<String, Locked> rows = unit.lockFree(List.copyOf(next.values()));
    List<Review> putOff = new ArrayList<>();
    matters.forEach(
        (key, matter) -> {
          Locked first = rows.get(next.get(key));
          if (first != null) {
            unit.apply(first, new Event.TurnCame(matter.waited()));
          } else if (next.containsKey(key)) {
            putOff.add(matter);
          }
        });
    return putOff;
  }

  private List<Review> reviewRoutes(Map<String, Review.Route> routes) {
    Map<String, List<String>> ids = unit.queue().inRoutes(List.copyOf(routes.keySet()));
    Map<String, Locked> rows = unit.lockFree(ids.values().stream().flatMap(List::stream).toList());
    List<Review> putOff = new ArrayList<>();
    routes.forEach(
        (key, route) -> {
          List<String> members = ids.getOrDefault(key, List.of());
          List<Locked> steps = members.stream().map(rows::get).filter(Objects::nonNull).toList();
          if (steps.size() < members.size()) {
            putOff.add(route);
            return;
          }
          steps.forEach(step -> unit.apply(step, new Event.StepsDelivered(route.delivered())));
          int pending = Review.Route.pendingSteps(steps.stream().map(Locked::message).toList());
          steps.forEach(step -> unit.apply(step, new Event.StepsPending(pending)));
        });
    return putOff;
  }

  private void review(Review.Notice review) {
    String notice = review.notice();
    if (unit.queue().hasNotice(notice, Phase.DEAD)) {
      return;
    }
    if (!review.key().isEmpty() && !unit.keys().hasReached(notice)) {
      unit.keys().withdraw(HexFormat.of().parseHex(review.key()), notice);
    }
    if (!unit.queue().hasNotice(notice, Phase.IN_DOUBT)) {
      unit.contents().delete(List.of(notice));
    }
  }

  /** Those of the keys whose locks this transaction now has. */
  private List<String> lock(Set<String> keys) {
    if (!unit.storage.isShared()) {
      return List.copyOf(keys);
    }
    Map<Long, String> names = new HashMap<>();
    keys.stream()
        .limit(MOST_LOCKS)
        .forEach(key -> names.put(Terms.number(Digests.ofLabel("lock", key)), key));
    Session session = unit.session;
    return session.dialect().tryLock(session, List.copyOf(names.keySet())).stream()
        .map(name -> Objects.requireNonNull(names.get(name)))
        .toList();
  }

  private String keyOf(Review review) {
    if (review instanceof Review.Matter it) {
      return Terms.matter(unit.storage.codec.app(), it.origin(), it.about());
    }
    return review instanceof Review.Route it
        ? Terms.route(it.notice(), it.route())
        : ((Review.Notice) review).notice();
  }

  private static Review merge(Review one, Review other) {
    if (one instanceof Review.Route it && other instanceof Review.Route more) {
      return new Review.Route(it.notice(), it.route(), it.delivered() | more.delivered());
    }
    return one instanceof Review.Matter it && !it.waited() ? other : one;
  }
}

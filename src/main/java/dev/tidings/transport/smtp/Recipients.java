package dev.tidings.transport.smtp;

import dev.tidings.NotifierEvent.RecipientRejected;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Progress;
import dev.tidings.spi.TransportContext;
import jakarta.mail.Address;
import jakarta.mail.internet.InternetAddress;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where each recipient of one message stands during one attempt. In the message's progress, a step
 * is an address in lower case, and its note is {@code sent}, {@code open}, or the refusal's codes.
 * One more step names the notifier that has broken an attempt off, to go on with it later.
 */
final class Recipients {
  private static final String SENT = "sent";
  private static final String OPEN = "open";
  private static final String BROKEN_OFF_BY = "broken off by";

  private final Map<String, Address> pending = new LinkedHashMap<>();
  private final Map<String, String> notes = new TreeMap<>();
  private final Map<String, String> refusals = new LinkedHashMap<>();
  private final Set<String> putOff = new HashSet<>();
  private final String id;
  private final TransportContext context;

  private boolean anyServed;
  private @Nullable String queueId;

  Recipients(List<Mailbox> all, Delivery delivery, TransportContext context) {
    this.id = delivery.id();
    this.context = context;
    // A replay or a fallback starts at attempt 1, and gives the refused ones a new chance.
    boolean afresh =
        delivery.attempt() == 1
            && !context.notifier().equals(delivery.progress().note(BROKEN_OFF_BY));
    for (Mailbox mailbox : all) {
      String step = step(mailbox.address());
      String note = delivery.progress().note(step);
      if (note != null) {
        note = afresh && !note.equals(SENT) ? OPEN : note;
        notes.put(step, note);
      }
      if (note == null || note.equals(OPEN)) {
        InternetAddress address = new InternetAddress();
        address.setAddress(mailbox.address());
        pending.putIfAbsent(step, address);
      } else if (!note.equals(SENT)) {
        refusals.put(step, note);
      }
    }
  }

  /** Up to so many who are still to be tried in this attempt. */
  Address[] next(int limit) {
    return pending.entrySet().stream()
        .filter(entry -> !putOff.contains(entry.getKey()))
        .limit(limit)
        .map(Map.Entry::getValue)
        .toArray(Address[]::new);
  }

  /** Those of them who are pending wait for the next attempt. */
  void putOff(Address[] addresses) {
    for (Address address : addresses) {
      putOff.add(step(bare(address)));
    }
  }

  /** Whether this attempt has served anyone. */
  boolean anyServed() {
    return anyServed;
  }

  void served(Address[] addresses, @Nullable String queueId) {
    this.queueId = queueId;
    if (queueId != null) {
      context.reports().submitted(id, queueId, 1, 1);
    }
    anyServed = true;
    for (Address address : addresses) {
      settle(address, SENT);
    }
  }

  void rejected(Address address, Reply reply) {
    refusals.put(settle(address, reply.codes()), reply.masked());
    context
        .events()
        .accept(
            new RecipientRejected(
                context.notifier(),
                id,
                bare(address),
                Reply.meansGone(reply.status()),
                reply.text()));
  }

  /** The attempt's outcome, given the one for those who are still pending. */
  Outcome conclude(Outcome ofPending) {
    if (!pending.isEmpty()) {
      Progress progress = new Progress(notes);
      return ofPending.with(
          ofPending instanceof Outcome.Deferred
              ? progress.with(BROKEN_OFF_BY, context.notifier())
              : progress);
    } else if (refusals.isEmpty()) {
      return Outcome.delivered(queueId);
    }
    Map.Entry<String, String> first = refusals.entrySet().iterator().next();
    String cause =
        "The mail server refused %s of %s recipients, first %s: %s"
            .formatted(
                refusals.size(), notes.size(), Mailbox.masked(first.getKey()), first.getValue());
    return Outcome.permanent(cause).with(new Progress(notes));
  }

  private String settle(Address address, String note) {
    String step = step(bare(address));
    pending.remove(step);
    notes.put(step, note);
    return step;
  }

  private static String bare(Address address) {
    return ((InternetAddress) address).getAddress();
  }

  private static String step(String address) {
    return address.toLowerCase(Locale.ROOT);
  }
}

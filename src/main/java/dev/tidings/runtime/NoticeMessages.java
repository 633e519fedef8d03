package dev.tidings.runtime;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.Notices;
import dev.tidings.Person;
import dev.tidings.Telling;
import dev.tidings.engine.store.Envelope;
import dev.tidings.engine.store.Submission;
import dev.tidings.notice.PlannedMessage;
import dev.tidings.notice.Planner;
import dev.tidings.notice.UnsubscribeUrl;
import dev.tidings.spi.AddressKind;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the messages of one telling. A template is filled once for each language and zone. */
final class NoticeMessages {
  private static final Set<AddressKind> MAIL = EnumSet.of(AddressKind.EMAIL, AddressKind.ANY);
  private static final Set<AddressKind> NO_PAYLOAD =
      EnumSet.of(AddressKind.EMAIL, AddressKind.PHONE);

  private final Map<Variant, Message> filled = new HashMap<>();
  private final NoticeDefinition notice;
  private final Telling telling;
  private final RunningNotifiers notifiers;
  private final Instant now;
  private final HeapBudget budget;

  private record Variant(String notifier, @Nullable Locale locale, ZoneId zone) {}

  /** One planned message of one person, as it is to be stored. */
  private record Made(int route, Person person, PlannedMessage plan, Envelope envelope) {}

  NoticeMessages(
      NoticeDefinition notice,
      Telling telling,
      RunningNotifiers notifiers,
      Instant now,
      HeapBudget budget) {
    this.notice = notice;
    this.telling = telling;
    this.notifiers = notifiers;
    this.now = now;
    this.budget = budget;
  }

  Submission submission() {
    return new Submission(
        notice.name(), telling.parts().key(), make().stream().map(NoticeMessages::entry).toList());
  }

  List<Notices.Step> preview() {
    return make().stream().map(this::shown).toList();
  }

  private static Submission.Entry entry(Made made) {
    PlannedMessage plan = made.plan();
    long delay = Duration.between(plan.start(), plan.at()).toMillis();
    return new Submission.Entry(
        plan.notifier(),
        made.envelope(),
        new Submission.RouteStep(
            made.route(),
            plan.step(),
            plan.elseOf(),
            plan.afterOf(),
            delay,
            plan.covered(),
            plan.quiet(),
            plan.skipped()));
  }

  private Notices.Step shown(Made made) {
    PlannedMessage plan = made.plan();
    List<String> before =
        IntStream.range(0, plan.step())
            .filter(it -> (plan.elseOf() & 1 << it) != 0)
            .mapToObj(it -> notice.settings().route().steps().get(it).notifier())
            .toList();
    Message message = plan.skipped() == null ? made.envelope().message() : null;
    return new Notices.Step(
        made.person().id(),
        plan.notifier(),
        plan.address(),
        plan.at(),
        before,
        plan.skipped(),
        message);
  }

  /** Throws {@link InvalidMessageException} for wrong content, but not for a wrong address. */
  private List<Made> make() {
    telling.parts().validate();
    List<Made> all = new ArrayList<>();
    for (int route = 0; route < telling.people().size(); route++) {
      Person person = telling.people().get(route);
      for (PlannedMessage plan :
          Planner.plan(
              notice.name(),
              notice.settings(),
              person,
              now,
              (notifier, address) -> isUsable(person, notifier, address))) {
        Envelope envelope = plan.skipped() == null ? message(person, plan) : skipped(person, plan);
        budget.step(envelope.message());
        all.add(new Made(route, person, plan, envelope));
      }
    }
    return all;
  }

  /** An address is at fault only if it is refused both with the content and with next to none. */
  private boolean isUsable(Person person, String notifier, String address) {
    MessagePreparation preparation = notifiers.get(notifier).preparation();
    Message content = filled(person, notifier);
    Message.Builder bare = Message.builder().subject("-").text("-");
    preparation.namedData().forEach(name -> bare.data(name, "-"));
    return accepts(preparation, bare, address)
        || accepts(preparation, content.toBuilder(), address);
  }

  private static boolean accepts(
      MessagePreparation preparation, Message.Builder content, String address) {
    try {
      Message message = content.to(List.of(address)).build();
      message.validate();
      preparation.accept(message, null);
      return true;
    } catch (InvalidMessageException e) {
      return false;
    }
  }

  private Envelope message(Person person, PlannedMessage plan) {
    MessagePreparation preparation = notifiers.get(plan.notifier()).preparation();
    Message.Builder message = filled(person, plan.notifier()).toBuilder();
    message.to(List.of(Objects.requireNonNull(plan.address()))).person(person.id());
    message.notBefore(plan.start().isAfter(now) ? plan.start() : null);
    message.expiresIn(plan.expiresAt() == null ? null : Duration.between(now, plan.expiresAt()));
    UnsubscribeUrl unsubscribe = notice.settings().unsubscribe();
    if (unsubscribe != null && MAIL.contains(preparation.addressKind())) {
      SealedTokens tokens = notifiers.get(plan.notifier()).store().tokens();
      Supplier<String> token =
          () ->
              tokens.seal(
                  SealedTokens.Purpose.UNSUBSCRIBE, person.id(), notice.name(), plan.notifier());
      unsubscribe.headers(telling, person, plan.notifier(), token).forEach(message::header);
    }
    try {
      return preparation.accept(message.build(), notice.templates().get(plan.notifier()));
    } catch (InvalidMessageException e) {
      throw new InvalidMessageException(
          "Notice '%s' for '%s': %s".formatted(notice.name(), plan.notifier(), e.getMessage()));
    }
  }

  /** What the history shows of a step that sends nothing. */
  private Envelope skipped(Person person, PlannedMessage plan) {
    Message.Builder entry = Message.to(Stream.ofNullable(plan.address()).toList());
    return new Envelope(entry.person(person.id()).about(telling.parts().about()).build(), Map.of());
  }

  private Message filled(Person person, String notifier) {
    return filled.computeIfAbsent(
        new Variant(notifier, person.locale(), person.zone()), this::fill);
  }

  private Message fill(Variant variant) {
    MessagePreparation preparation = notifiers.get(variant.notifier()).preparation();
    Message parts = telling.parts();
    Message.Builder message = Message.builder().data(parts.data()).about(parts.about());
    message.template(notice.templates().get(variant.notifier())).locale(variant.locale());
    if (parts.replaces()) {
      message.replaces();
    }
    if (MAIL.contains(preparation.addressKind())) {
      parts.attachments().forEach(message::attach);
    }
    if (!NO_PAYLOAD.contains(preparation.addressKind())) {
      message.payload(parts.payload());
    }
    message.priority(notice.settings().priority());
    Message content = preparation.fill(message.build(), variant.zone(), budget);
    budget.step(content);
    return content;
  }
}

package dev.tidings.manage;

import dev.tidings.Cancellation;
import dev.tidings.HistoryQuery;
import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.MessageState;
import dev.tidings.Notices;
import dev.tidings.Telling;
import dev.tidings.runtime.NoticeDefinition;
import dev.tidings.runtime.NotifierRegistry;
import java.util.List;
import java.util.Map;

/** The notices, as {@link Administration} sees them. */
public record ManagedNotices(NotifierRegistry registry, AuditTrail audit) {

  /** For a sender's own calls, which are traffic and not recorded. */
  public Notices sender() {
    return registry.notices();
  }

  /** Sorted by name. This never waits for the store. */
  public List<NoticeView> all() {
    return registry.noticeCatalog().all().stream().map(ManagedNotices::view).toList();
  }

  /** Changes settings, all or none. A blank value unsets one. */
  public NoticeView set(String name, Map<String, String> settings, String actor) {
    return change(name, "set", actor, () -> registry.noticeCatalog().set(name, settings, actor));
  }

  /** Goes back to the configured settings. */
  public NoticeView reset(String name, String actor) {
    return change(name, "reset", actor, () -> registry.noticeCatalog().reset(name, actor));
  }

  public List<Notices.Step> preview(Telling telling) {
    List<Notices.Step> steps = registry.asApplication(() -> registry.notices().preview(telling));
    // The steps share their content, but an answer repeats it for each.
    if (steps.stream().mapToLong(it -> it.message() == null ? 0 : it.message().size()).sum()
        > Message.MAX_SIZE) {
      throw new InvalidMessageException.TooLarge(
          "The preview's messages pass the limit of " + Message.MAX_SIZE + " bytes together");
    }
    return steps;
  }

  public Cancellation cancel(String id, String actor) {
    return audit.cancel(actor, "", "notice " + id, () -> registry.notices().cancel(id));
  }

  /** Cancels one person's waiting steps. The person is not recorded, who may later be erased. */
  public Cancellation cancelFor(String id, String person, String actor) {
    HistoryQuery steps =
        HistoryQuery.all().noticeId(id).person(person).limit(HistoryQuery.MAX_LIMIT);
    // A search gives the last step first, so none is left to go in a cancelled one's place.
    return audit.cancel(
        actor,
        "",
        "notice " + id + " for one person",
        () ->
            registry.history().search(steps).items().stream()
                .filter(step -> step.state().compareTo(MessageState.DELIVERED) < 0)
                .map(step -> registry.get(step.notifier()).cancel(step.id()))
                .reduce(Cancellation.NONE, Cancellation::plus));
  }

  /** The matter is not recorded, since it may name someone who is later erased. */
  public Cancellation cancelAbout(String about, String actor) {
    return audit.cancel(
        actor, "", "the notices of a matter", () -> registry.notices().cancelAbout(about));
  }

  private NoticeView change(String name, String action, String actor, Runnable change) {
    NoticeView before = view(registry.noticeCatalog().get(name));
    registry.runAsApplication(change);
    NoticeView after = view(registry.noticeCatalog().get(name));
    audit.done(
        actor,
        action + "-notice",
        name,
        SettingsText.changes(before.settings(), after.settings(), NoticeView::masked));
    return after;
  }

  private static NoticeView view(NoticeDefinition notice) {
    return new NoticeView(notice.name(), notice.settings().texts(), notice.configured().texts());
  }
}

package dev.tidings.manage;

import dev.tidings.UnknownNotifierException;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.runtime.RunningNotifier;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an administrator can see and do, by JMX or HTTP. A CDI bean; thread-safe.
 *
 * <p>Wrong input is an {@link dev.tidings.spi.InvalidSettingException} or an {@link
 * dev.tidings.InvalidMessageException}, and a request that does not fit the present state a {@link
 * dev.tidings.ConflictException}; none changes anything, and the text of each is fit to show. Every
 * change and every look at content is recorded with its {@code actor}, such as "JMX" or "HTTP as
 * ann".
 */
public final class Administration {
  private final NotifierRegistry registry;

  private final AuditTrail audit;
  private final Trends trends = new Trends();

  /**
   * Where the application runs.
   *
   * @param name {@code tidings.Environment}
   * @param foreign the other environments that its stores belong to
   * @param onlyTo whether {@code tidings.OnlyTo} is set
   */
  public record Environment(@Nullable String name, List<String> foreign, boolean onlyTo) {}

  public Administration(NotifierRegistry registry) {
    this.registry = registry;
    audit = new AuditTrail(registry);
  }

  public String appName() {
    return registry.appName();
  }

  /** This application's folder in the data directory, made owner-only if it was not there. */
  public Path dataDirectory() {
    return registry.createFolder();
  }

  /** {@code tidings.AdminToken} or {@code tidings.SendToken}, however it is spelled where set. */
  public Optional<String> secret(String key) {
    return registry.settings().secret(key);
  }

  /** All notifiers, sorted by name. */
  public List<ManagedNotifier> notifiers() {
    return registry.running().stream().map(this::managed).toList();
  }

  /**
   * The notifier of that name.
   *
   * @throws UnknownNotifierException if there is none
   */
  public ManagedNotifier notifier(String name) {
    return managed(registry.running(name));
  }

  /** Call it every {@link Trends#STEP_MILLIS}. */
  public void sampleTrends() {
    trends.sample(
        System.currentTimeMillis(), notifiers().stream().map(ManagedNotifier::view).toList());
  }

  /** Oldest first. */
  public List<Trends.Sample> trend(String name) {
    return trends.of(notifier(name).name());
  }

  public ManagedHistory history() {
    return new ManagedHistory(registry, audit);
  }

  public ManagedNotices notices() {
    return new ManagedNotices(registry, audit);
  }

  /**
   * Who has done what.
   *
   * @param after null for the first page, else the last page's {@link AuditPage#next()}
   * @param filter words that a record must all hold, in any letter case
   */
  public AuditPage audit(@Nullable String after, int limit, String filter) {
    return audit.page(after, limit, filter);
  }

  /** Which keys each durable store needs. This never waits for a store. */
  public List<EncryptionView> encryption() {
    return registry.encryption().stream().map(EncryptionView::of).toList();
  }

  /** As {@link NotifierRegistry#calledBack}. */
  public boolean calledBack(String token, String request) {
    return registry.calledBack(token, request);
  }

  /** This never waits for a store. */
  public Environment environment() {
    String name = registry.settings().environment();
    boolean onlyTo = registry.settings().onlyTo().isPresent();
    return new Environment(name.isEmpty() ? null : name, registry.foreignEnvironments(), onlyTo);
  }

  /** Makes the stores this environment's, so that what they hold is sent. */
  public void adoptEnvironment(String actor) {
    String change =
        "from "
            + registry.foreignEnvironments()
            + " to '"
            + registry.settings().environment()
            + "'";
    registry.runAsApplication(() -> registry.adoptEnvironment(actor));
    audit.done(actor, "adopt", "", change);
  }

  /** Adds a notifier, which holds across restarts. Secrets and {@code Store} are refused. */
  public void add(String name, Map<String, String> settings, String actor) {
    registry.runAsApplication(() -> registry.add(name, settings, actor));
    audit.done(actor, "add", name, "");
  }

  /** Removes a notifier that was added at run time, and holds no messages. */
  public void remove(String name, String actor) {
    registry.runAsApplication(() -> registry.remove(name, actor));
    audit.done(actor, "remove", name, "");
  }

  public ManagedNotifier managed(RunningNotifier notifier) {
    return new ManagedNotifier(registry, notifier, audit);
  }
}

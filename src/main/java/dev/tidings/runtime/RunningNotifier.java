package dev.tidings.runtime;

import dev.tidings.Message;
import dev.tidings.Notifier;
import dev.tidings.config.FallbackRules;
import dev.tidings.config.NotifierConfig;
import dev.tidings.config.OnlyTo;
import dev.tidings.delivery.Fallback;
import dev.tidings.delivery.Safeguards;
import dev.tidings.engine.Engine;
import dev.tidings.engine.log.NotifierLog;
import dev.tidings.engine.store.MessageQueue;
import dev.tidings.engine.store.SettingStore;
import dev.tidings.engine.tuning.Tuning;
import dev.tidings.runtime.rotation.RotatingTransport;
import dev.tidings.runtime.rotation.Rotation;
import dev.tidings.spi.Settings;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.spi.TransportFactory;
import dev.tidings.transport.common.SmsSettings;
import dev.tidings.transport.inbox.InboxTransport;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One notifier, assembled: its definition, transport and engine. */
public final class RunningNotifier {
  private final AtomicBoolean running = new AtomicBoolean();
  private final Application app;
  private final OpenStore store;
  private final Rotation rotation;
  private final RotatingTransport transport;
  private final MessagePreparation preparation;
  private final Engine engine;

  /** What {@code tidings.OnlyTo} has held back; null if that does not apply. */
  private final @Nullable InboxTransport held;

  /** Makes the caller's own form of a message in an inbox. */
  public interface InboxReader<T> {
    T read(String id, Instant at, Message message);
  }

  /** Opens the transport, which only {@link #stop} closes, and starts nothing. */
  RunningNotifier(NotifierConfig config, Application app, OpenStore store) {
    this.app = app;
    this.store = store;
    String name = config.name();
    if (app.host().endpoints().containsKey(name)) {
      store.messages().useEndpointKeys(name);
    }
    rotation = new Rotation(config, this::openTransport);
    transport = rotation.transport();
    preparation = new MessagePreparation(transport, app);
    held =
        app.settings().onlyTo().isEmpty() || app.host().isTestKit() ? null : new InboxTransport();
    engine =
        new Engine(
            new Engine.Parts(
                name,
                config.tuning(),
                config.sendTimeout(),
                config.retention(),
                store.messages().open(name),
                this::guardedTransport,
                app.host().observers(),
                config.tracking(),
                store.environment(),
                SmsSettings.withCountryCode(config.settings())),
            app.platform());
    UnaryOperator<String> token = id -> store.tokens().seal(SealedTokens.Purpose.RECEIPT, name, id);
    app.settings()
        .publicUrl()
        .ifPresent(
            base -> engine.receipts().makeUrlsBy(id -> base + "/receipts/" + token.apply(id)));
    // Last, since a transport reports to the engine.
    rotation.open();
  }

  private Transport guardedTransport(Supplier<Tuning> tuning) {
    String name = definition().name();
    SettingStore settings = store.messages().open(name).settings();
    Transport guarded =
        new Safeguards(
                name,
                definition().circuitBreaker(),
                rotation.secrets(),
                settings,
                app.host().clock())
            .around(app.host().around(name, transport), tuning);
    return held == null
        ? guarded
        : new OnlyToTransport(guarded, app.settings().onlyTo().orElseThrow(), held);
  }

  private Transport openTransport(Settings settings) {
    Optional<OnlyTo> onlyTo = app.settings().onlyTo();
    TransportContext context =
        new TransportContext(
            name(),
            settings,
            definition().sendTimeout(),
            app.host().threads(),
            engine::publish,
            engine.receipts(),
            app.host().endpoints().get(name()),
            to -> onlyTo.isEmpty() || onlyTo.get().allows(to));
    TransportFactory factory = definition().factory();
    return app.settings().isOffline() ? factory.openOffline(context) : factory.open(context);
  }

  public String name() {
    return engine.name();
  }

  public NotifierConfig definition() {
    return rotation.definition();
  }

  /** Why a changed secret or file is not in use; empty while there is none such. */
  public Optional<String> rotationProblem() {
    return rotation.problem();
  }

  Rotation rotation() {
    return rotation;
  }

  public Engine engine() {
    return engine;
  }

  /**
   * What its {@code inbox} transport has got and {@code tidings.OnlyTo} has held back, newest
   * first; empty if it has neither of the two.
   */
  public <T> Optional<List<T>> inbox(InboxReader<T> reader) {
    List<T> all =
        inboxes()
            .flatMap(it -> it.received().stream())
            .sorted(Comparator.comparing(InboxTransport.Received::at).reversed())
            .map(it -> reader.read(it.id(), it.at(), it.message()))
            .toList();
    return inboxes().findAny().map(any -> all);
  }

  void eraseFromInbox(Predicate<Message> picked) {
    inboxes().forEach(it -> it.erase(picked));
  }

  private Stream<InboxTransport> inboxes() {
    return Stream.concat(
        Stream.ofNullable(held),
        transport.current() instanceof InboxTransport own ? Stream.of(own) : Stream.empty());
  }

  /** What callers send through. */
  public Notifier sender() {
    return new QueuedNotifier(name(), any -> this, true);
  }

  /** For the test kit, which can take the handlers' place. */
  public MessageQueue queue() {
    return store.messages().open(name()).queue();
  }

  Application app() {
    return app;
  }

  OpenStore store() {
    return store;
  }

  MessagePreparation preparation() {
    return preparation;
  }

  void fallBackTo(RunningNotifier target) {
    FallbackRules.checkAddresses(
        definition(), transport.addressKind(), target.transport.addressKind());
    preparation.fallBackTo(target.preparation);
    engine.fallBackTo(new Fallback(target.engine, target.transport));
  }

  /** Its fallback must have started. Watchers come last, since through them it can be used. */
  void start(List<Watcher> watchers) {
    running.set(true);
    engine.start(app.host().ready());
    watchers.forEach(watcher -> engine.listen(watcher.watch(this)));
    new NotifierLog(name())
        .info("started with " + definition().fixedSettings() + " and " + engine.tuning().texts());
  }

  /**
   * Stops those that run, and closes their transports. All are told before any is waited for, so
   * that they share the one deadline.
   */
  public static void stop(Collection<RunningNotifier> notifiers, Duration timeout) {
    List<RunningNotifier> stopping =
        notifiers.stream().filter(notifier -> notifier.running.getAndSet(false)).toList();
    stopping.forEach(notifier -> notifier.engine.beginStop(timeout));
    stopping.forEach(notifier -> notifier.engine.awaitStop());
    notifiers.forEach(notifier -> notifier.transport.close());
  }
}

package dev.tidings.testing;

import dev.tidings.History;
import dev.tidings.Message;
import dev.tidings.Notice;
import dev.tidings.Notices;
import dev.tidings.NotifierEvent;
import dev.tidings.Notifiers;
import dev.tidings.config.Configuration;
import dev.tidings.config.TransportCatalog;
import dev.tidings.runtime.Host;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Endpoints;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.TransportFactory;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.spi.ConfigProviderResolver;
import org.jspecify.annotations.Nullable;

/**
 * The application's own configuration and templates on the real engine, with recording in place of
 * sending. Messages go only within its own methods, and while a caller waits for room. It has no
 * thread, file or transaction, and is for one thread.
 */
public final class TestKit implements AutoCloseable {
  /** For a kit with no application: every template is there, and none is translated. */
  private static final ClassLoader ANY_TEMPLATE =
      new ClassLoader(null) {
        @Override
        public @Nullable InputStream getResourceAsStream(String name) {
          return name.endsWith(".txt") ? new ByteArrayInputStream(new byte[] {'-'}) : null;
        }
      };

  final NotifierRegistry registry;
  final SimulatedTime time;
  private final Map<String, Endpoints> endpoints;
  private final List<NotifierEvent> events = new ArrayList<>();
  private final Map<String, Outcome> answers = new HashMap<>();
  private final List<Attempt> attempts = new ArrayList<>();

  /** One call of a receiver, with the message as it is rendered and normalised. */
  public record Attempt(String id, String notifier, Instant at, Message message, Outcome outcome) {}

  private TestKit(
      Builder setUp,
      Function<Map<String, String>, Configuration> configuration,
      ClassLoader templates) {
    Map<String, String> keys = new HashMap<>(setUp.settings);
    List.of("EncryptionKey", "AdminToken", "SendToken")
        .forEach(it -> keys.put("tidings." + it, ""));
    keys.put("tidings.OnlyTo", "none");
    // It is never made, and so no real store is found in it.
    keys.put("tidings.DataDir", "tidings-" + UUID.randomUUID());
    TransportCatalog catalog = TransportCatalog.builtIn();
    for (Map.Entry<String, TransportFactory> it : setUp.transports.entrySet()) {
      catalog = catalog.withFactory(it.getKey(), it.getValue());
    }
    time = new SimulatedTime(setUp.start);
    endpoints = Map.copyOf(setUp.endpoints);
    Host host = new SimulatedHost(time, templates, endpoints, this::receive, events);
    registry = new NotifierRegistry(configuration.apply(keys), catalog, host);
    setUp.notices.forEach(registry.noticeCatalog()::declare);
    registry.start();
    // So that no message waits for others.
    registry.running().forEach(it -> it.engine().set(Map.of("MessageWindow", "1"), "the test"));
  }

  /**
   * Loads the class path's MicroProfile Config, and checks these {@link Notice} records against it.
   *
   * @throws InvalidSettingException for what would fail the deployment
   */
  public static TestKit load(Class<?>... notices) {
    return builder().load(notices);
  }

  /** One with no configuration but this. */
  static TestKit bare(Builder setUp) {
    return new TestKit(setUp, Configuration::of, ANY_TEMPLATE);
  }

  /** The same, whose messages stay queued. */
  static TestKit paused(Builder setUp) {
    TestKit kit = bare(setUp);
    kit.registry.running().forEach(it -> it.engine().pause("the test"));
    return kit;
  }

  /** For a kit with other settings, another time or the application's own transports. */
  public static Builder builder() {
    return new Builder();
  }

  public Notifiers notifiers() {
    return registry;
  }

  public Notices notices() {
    return registry.notices();
  }

  public History history() {
    return registry.history();
  }

  /** The engine's time, which moves only by {@link #advance}. */
  public InstantSource clock() {
    return () -> Instant.ofEpochMilli(time.millis());
  }

  /** Moves the clock, and makes each attempt at the time when it falls due. */
  public void advance(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("The clock cannot go back, as by " + time);
    }
    this.time.advanceTo(clock().instant().plus(time));
  }

  /** Has a notifier's receiver give this answer from now on. At first all deliver. */
  public void answer(String notifier, Outcome outcome) {
    answers.put(notifiers().get(notifier).name(), outcome);
  }

  /** Sends what is due, and lists all attempts so far, oldest first. */
  public List<Attempt> attempts() {
    advance(Duration.ZERO);
    return List.copyOf(attempts);
  }

  /** Sends what is due, and lists what this notifier has delivered so far, oldest first. */
  public List<Message> sent(String notifier) {
    String name = notifiers().get(notifier).name();
    return attempts().stream()
        .filter(it -> it.notifier().equals(name) && it.outcome() instanceof Outcome.Delivered)
        .map(Attempt::message)
        .toList();
  }

  /** Sends what is due, and lists the events that CDI observers would have had so far. */
  public List<NotifierEvent> events() {
    advance(Duration.ZERO);
    return List.copyOf(events);
  }

  /** Frees the memory of its stores. */
  @Override
  public void close() {
    registry.closeStores();
  }

  /** Why the endpoints would make a dead letter of it; null if they would not. */
  static @Nullable String refusal(@Nullable Endpoints endpoints, Message message) {
    List<String> to = message.to();
    try {
      return endpoints == null
              || to.isEmpty()
              || to.get(0).contains("://")
              || endpoints.find(to.get(0)).isPresent()
          ? null
          : "The Endpoints bean does not know its key";
    } catch (Exception e) {
      throw new IllegalStateException("The Endpoints bean threw", e);
    }
  }

  private Outcome receive(String notifier, Delivery delivery) {
    String refusal = refusal(endpoints.get(notifier), delivery.message());
    Outcome outcome =
        refusal == null
            ? answers.getOrDefault(notifier, Outcome.delivered())
            : Outcome.permanent(refusal);
    attempts.add(
        new Attempt(delivery.id(), notifier, clock().instant(), delivery.message(), outcome));
    return outcome;
  }

  /** Collects what a kit has beside the application's configuration. */
  public static final class Builder {
    private final Map<String, String> settings = new HashMap<>();
    private final Map<String, TransportFactory> transports = new HashMap<>();
    private final Map<String, Endpoints> endpoints = new HashMap<>();
    private List<Class<?>> notices = List.of();
    private Instant start = Instant.now();

    private Builder() {}

    /** Sets a key over all sources, such as one that the environment gives in a server. */
    public Builder set(String key, String value) {
      settings.put(key, value);
      return this;
    }

    /**
     * Adds a transport of the application's own, which is {@linkplain TransportFactory#openOffline
     * opened offline}.
     */
    public Builder transport(String name, TransportFactory factory) {
      transports.put(name, factory);
      return this;
    }

    /** Gives a webhook notifier its bean. A message with an unknown key becomes a dead letter. */
    public Builder endpoints(String notifier, Endpoints bean) {
      endpoints.put(notifier, bean);
      return this;
    }

    /** Starts the clock here, and not at the present. */
    public Builder at(Instant start) {
      this.start = start;
      return this;
    }

    /** As {@link TestKit#load}. */
    public TestKit load(Class<?>... notices) {
      this.notices = List.of(notices);
      Config config =
          ConfigProviderResolver.instance()
              .getBuilder()
              .addDefaultSources()
              .addDiscoveredSources()
              .build();
      return new TestKit(this, keys -> Configuration.from(config, keys), Host.contextLoader());
    }
  }
}

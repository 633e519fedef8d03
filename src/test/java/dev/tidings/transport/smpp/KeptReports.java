package dev.tidings.transport.smpp;

import dev.tidings.Arrival;
import dev.tidings.NotifierEvent.Receipt;
import dev.tidings.NotifierEvent.Reply;
import dev.tidings.spi.ProviderReports;
import dev.tidings.spi.TransportContext;
import dev.tidings.spi.TransportFactory;
import dev.tidings.transport.common.TransportRig;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Stands for the store: it outlives a transport, and also matches a key that comes later. */
final class KeptReports implements ProviderReports {
  final List<Reply> replies = new CopyOnWriteArrayList<>();
  final List<Integer> batches = new CopyOnWriteArrayList<>();
  final AtomicInteger asked = new AtomicInteger();
  volatile boolean wanted = true;
  volatile Runnable beforeStoring = () -> {};

  private final Map<String, Part> parts = new ConcurrentHashMap<>();
  private final List<Supplier<Receipt>> receipts = new CopyOnWriteArrayList<>();

  private record Part(String id, int number, int of) {}

  List<Receipt> receipts() {
    return receipts.stream().map(Supplier::get).toList();
  }

  @Override
  public void submitted(String id, String key, int part, int of) {
    parts.put(key, new Part(id, part, of));
  }

  @Override
  public boolean knows(String key) {
    return parts.containsKey(key);
  }

  /**
   * Like a store at its most hasty, it goes by the keys that it knows at once, if there are any.
   */
  @Override
  public void receipts(List<Report> reports) {
    beforeStoring.run();
    batches.add(reports.size());
    reports.forEach(it -> keep(it.keys(), it.arrival()));
  }

  private void keep(List<String> keys, Arrival it) {
    List<String> known = keys.stream().filter(this::knows).toList();
    receipts.add(
        () -> {
          List<String> fits = known.isEmpty() ? keys.stream().filter(this::knows).toList() : known;
          Part part = fits.size() == 1 ? parts.get(fits.get(0)) : new Part(null, 0, 0);
          return new Receipt(
              "test",
              part.id(),
              it.providerId(),
              it.state(),
              it.status(),
              part.number(),
              part.of(),
              null,
              null,
              null);
        });
  }

  @Override
  public void reply(String from, String to, String text) {
    beforeStoring.run();
    replies.add(new Reply("test", from, to, text));
  }

  @Override
  public boolean areWanted() {
    asked.incrementAndGet();
    return wanted;
  }

  @Override
  public UnaryOperator<String> receiptUrls(BiFunction<String, String, Optional<Arrival>> judge) {
    throw new AssertionError();
  }

  @Override
  public boolean readInTurn(UnaryOperator<String> read) {
    throw new AssertionError();
  }

  @Override
  public String signed(String id) {
    throw new AssertionError();
  }

  @Override
  public void problem(String text) {
    throw new AssertionError(text);
  }

  /** The {@code smpp} transport, reporting here. */
  TransportFactory smpp() {
    TransportFactory smpp = new SmppTransportFactory();
    return TransportRig.opening(
        smpp,
        it ->
            smpp.open(
                new TransportContext(
                    it.notifier(),
                    it.settings(),
                    it.sendTimeout(),
                    it.threads(),
                    it.events(),
                    this,
                    null,
                    any -> true)));
  }
}

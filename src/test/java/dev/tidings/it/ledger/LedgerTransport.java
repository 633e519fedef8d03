package dev.tidings.it.ledger;

import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportName;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;

/** Writes each attempt to the ledger. */
@ApplicationScoped
@TransportName("ledger")
public class LedgerTransport implements Transport {
  @Inject Ledger ledger;

  @Override
  public Outcome send(Delivery delivery) throws IOException, InterruptedException {
    if (LedgerFiles.isOn("hold")) {
      return Outcome.throttled(Duration.ofMillis(200));
    }
    ledger.write("sent", delivery.id() + " " + delivery.attempt());
    return Outcome.delivered();
  }
}

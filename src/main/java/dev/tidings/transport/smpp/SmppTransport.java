package dev.tidings.transport.smpp;

import dev.tidings.InvalidMessageException;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Transport;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.AccountFault;
import dev.tidings.transport.common.ProviderTransport;
import dev.tidings.transport.common.SmsText;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jsmpp.SMPPConstant;

/** Submits a message's parts in order, each once the one before it is accepted. */
final class SmppTransport extends ProviderTransport {
  private static final Duration PAUSE = Duration.ofSeconds(1);

  /** A queue that stays full may be one number's, so that message then lets the others pass. */
  private static final int MAX_PAUSES_FOR_QUEUE = 5;

  private static final Duration STEP_ASIDE = Duration.ofSeconds(15);

  private final SmppSettings account;
  private final Submissions submissions;
  private final Reporter reporter;
  private final KeptBind bind;
  private final AtomicInteger references = new AtomicInteger(ThreadLocalRandom.current().nextInt());

  SmppTransport(TransportContext context, Transport offline) {
    super(context, offline);
    account = SmppSettings.of(context.settings());
    submissions = new Submissions(account, context.reports());
    reporter = new Reporter(account, context, submissions);
    bind = new KeptBind(account, context, reporter::arrived);
    try {
      reporter.start();
      bind.start();
    } catch (RuntimeException | OutOfMemoryError e) {
      close();
      throw e;
    }
  }

  /** Many accounts allow one bind, and some SMSCs drop the first when a second comes. */
  @Override
  public boolean isExclusive() {
    return true;
  }

  @Override
  public int cost(Delivery delivery) {
    try {
      SmsText text = account.sms().encode(delivery.message());
      SentParts sent = new SentParts(context.notifier(), delivery.progress(), text);
      return Math.max(1, sent.missing().size());
    } catch (InvalidMessageException e) {
      return 1;
    }
  }

  @Override
  public void close() {
    reporter.close();
    bind.close();
  }

  @Override
  protected Outcome attempt(Delivery delivery) {
    String to = account.sms().recipient(delivery.message());
    SmsText text = account.sms().encode(delivery.message());
    SentParts sent = new SentParts(context.notifier(), delivery.progress(), text);
    String problem = "no answer within SendTimeout";
    try {
      return sendMissing(delivery, to, text, sent).with(sent.progress());
    } catch (IOException e) {
      problem = e.getMessage();
    } catch (TimeoutException | InterruptedException e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
    }
    return Outcome.receiverFailed("SMSC " + account + ": " + problem).with(sent.progress());
  }

  private Outcome sendMissing(Delivery delivery, String to, SmsText text, SentParts sent)
      throws IOException, InterruptedException, TimeoutException {
    int reference = text.isSplit() ? sent.reference(() -> references.incrementAndGet() & 0xFF) : 0;
    Instant expiry = delivery.expiresAt();
    for (int part : sent.missing()) {
      Link link = bind.link(delivery.deadline().remaining());
      Duration validity = expiry == null ? null : Duration.between(Instant.now(), expiry);
      Pdu request = Pdu.submit(account, to, text, part, reference, validity, link.receives());
      long ticket = submissions.begin();
      try {
        Pdu response = link.exchange(request, delivery.deadline().remaining());
        if (response.status() != 0) {
          String cause =
              "SMSC %s refused part %s of %s with %s"
                  .formatted(account, part, text.parts(), response.describeStatus());
          return refused(response.status(), cause, delivery, sent, link);
        }
        String providerId = response.providerId();
        sent.accepted(part, providerId);
        if (link.receives() && !providerId.isEmpty()) {
          submissions.accepted(delivery.id(), providerId, to, part, text.parts());
        }
      } finally {
        submissions.end(ticket);
      }
    }
    return Outcome.delivered(sent.providerId());
  }

  /** What a command_status other than 0 means for a message (SMPP 3.4, section 5.1.3). */
  private Outcome refused(int status, String cause, Delivery delivery, SentParts sent, Link link) {
    return switch (status) {
      case SMPPConstant.STAT_ESME_RTHROTTLED -> Outcome.throttled(PAUSE);
      case SMPPConstant.STAT_ESME_RMSGQFUL ->
          sent.queueWasFull() <= MAX_PAUSES_FOR_QUEUE
              ? Outcome.throttled(PAUSE)
              : Outcome.deferred(STEP_ASIDE);
      case SMPPConstant.STAT_ESME_RINVBNDSTS -> {
        link.close("it no longer knows the bind");
        yield Outcome.receiverFailed(cause);
      }
      case SMPPConstant.STAT_ESME_RINVDSTADR -> {
        reject(delivery, account.sms().recipient(delivery.message()), false, cause);
        yield Outcome.permanent(cause);
      }
      // The text's length, validity or alphabet, or a permanent rejection.
      case 0x01, 0x62, 0x65, 0x66, 0x104 -> Outcome.permanent(cause);
      // The SMSC's own trouble, or a field that is the same in every message.
      case 0x03, 0x05, 0x07, 0x08, 0xFF, 0x102 -> Outcome.receiverFailed(cause);
      default ->
          AccountFault.ofSmpp(status).map(it -> it.outcome(cause)).orElse(Outcome.retry(cause));
    };
  }
}

package dev.tidings.transport.smpp;

import dev.tidings.spi.ProviderReports;
import dev.tidings.spi.ProviderReports.Report;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.SmsSettings;
import dev.tidings.transport.common.TransportThreads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Logger;
import org.jsmpp.SMPPConstant;

/**
 * Stores what an SMSC delivers, and only then acknowledges it.
 *
 * <p>It has a thread of its own, so that a slow store holds up no response and no keep-alive. What
 * cannot be stored is answered with a temporary error, and the SMSC then offers it again.
 */
final class Reporter {
  static final int MAX_WAITING = 1000;

  private static final int BATCH = 250;

  private static final Logger LOG = Logger.getLogger(Reporter.class.getName());

  private final SmppSettings account;
  private final ProviderReports reports;
  private final Submissions submissions;

  private final String logPrefix;
  private final BlockingQueue<Optional<Waiting>> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
  private final Thread thread;
  private volatile boolean closed;

  /** The thread's own: the trouble last logged, so that an outage is not a line a receipt. */
  private String logged = "";

  private record Waiting(Link link, Pdu pdu, Submissions.Mark mark) {
    void answer(int status) {
      link.enqueue(pdu.response(status));
    }
  }

  Reporter(SmppSettings account, TransportContext context, Submissions submissions) {
    this.account = account;
    this.submissions = submissions;
    reports = context.reports();
    logPrefix = "Notifier '" + context.notifier() + "': SMSC " + account + " ";
    thread = TransportThreads.create(context, "smpp-reporter", this::run);
  }

  void start() {
    thread.start();
  }

  /** Takes a deliver_sm or a data_sm, without waiting. */
  void arrived(Link link, Pdu pdu) {
    if (closed || !waiting.offer(Optional.of(new Waiting(link, pdu, submissions.mark())))) {
      link.enqueue(pdu.response(SMPPConstant.STAT_ESME_RX_T_APPN));
    }
  }

  /** Lets those that are being stored be acknowledged, or the SMSC would send them twice. */
  void close() {
    closed = true;
    boolean unused = waiting.offer(Optional.empty()); // Wakes the thread, if it is idle.
    TransportThreads.join(thread);
    thread.interrupt();
    TransportThreads.join(thread);
  }

  private void run() {
    try {
      while (!closed) {
        List<Optional<Waiting>> batch = new ArrayList<>(List.of(waiting.take()));
        waiting.drainTo(batch, BATCH - 1);
        // One that can no longer be acknowledged comes again on the next link.
        store(batch.stream().flatMap(Optional::stream).filter(it -> it.link().isOpen()).toList());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Its receipts share one commit. */
  private void store(List<Waiting> batch) throws InterruptedException {
    Deque<Waiting> unanswered = new ArrayDeque<>(batch);
    List<Waiting> held = new ArrayList<>();
    List<Report> receipts = new ArrayList<>();
    int status = SMPPConstant.STAT_ESME_ROK;
    try {
      for (Waiting next : batch) {
        IncomingMessage message = IncomingMessage.of(next.pdu()).orElse(null);
        Report receipt = message == null ? null : submissions.receiptIn(message, next.mark());
        if (message == null) {
          warn("sent a message that is cut short, and was told so");
          next.answer(SMPPConstant.STAT_ESME_RINVCMDLEN);
        } else if (receipt == null) {
          SmsSettings sms = account.sms();
          reports.reply(message.from(sms), message.to(sms), message.text(sms.alphabet()));
          next.answer(SMPPConstant.STAT_ESME_ROK);
          logged = "";
        } else {
          receipts.add(receipt);
          held.add(next);
        }
        unanswered.remove();
      }
      if (!receipts.isEmpty()) {
        reports.receipts(receipts);
        logged = "";
      }
    } catch (RuntimeException e) {
      // The exception's text could quote the reply.
      warn(
          "is asked to send its receipts and replies again, as they cannot be stored: "
              + e.getClass().getSimpleName());
      status = SMPPConstant.STAT_ESME_RX_T_APPN;
    }
    held.addAll(unanswered);
    for (Waiting next : held) {
      next.answer(status);
    }
  }

  private void warn(String problem) {
    if (!problem.equals(logged)) {
      logged = problem;
      LOG.warning(logPrefix + problem);
    }
  }
}

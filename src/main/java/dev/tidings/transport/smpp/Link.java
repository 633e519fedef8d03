package dev.tidings.transport.smpp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.tidings.text.Spelling;
import dev.tidings.transport.common.TransportThreads;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jsmpp.SMPPConstant;
import org.jspecify.annotations.Nullable;

/**
 * One connection to an SMSC, from its bind to its end.
 *
 * <p>One thread runs {@link #read} and one {@link #write}. Handlers only queue a request and wait
 * for its response, so no socket call can hold them past their deadline.
 *
 * <p>This stands in for jSMPP's session, which logs every PDU at debug level, password and text
 * included, starts threads that the server does not manage, and leaves requests waiting when the
 * connection drops.
 */
final class Link {
  private static final int MAX_UNWRITTEN = 4096;

  /** Queued after the last PDU to write. */
  private static final Pdu END = Pdu.request(0);

  private static final Duration RECHECK = Duration.ofMillis(500);

  private final SmppSettings account;
  private final BooleanSupplier shouldReceive;
  private final boolean receives;
  private final Duration timeout;
  private final BiConsumer<Link, Pdu> incoming;
  private final Socket socket = new Socket();
  private final BlockingQueue<Pdu> unwritten = new LinkedBlockingQueue<>(MAX_UNWRITTEN);
  private final Map<Integer, CompletableFuture<Pdu>> unanswered = new ConcurrentHashMap<>();
  private final CompletableFuture<Pdu> bindResponse = new CompletableFuture<>();
  private final AtomicInteger sequence = new AtomicInteger();
  private final AtomicReference<@Nullable String> endCause = new AtomicReference<>();
  private volatile OutputStream out = OutputStream.nullOutputStream();
  private volatile long heardAt = System.nanoTime();

  /**
   * Connects nothing yet.
   *
   * @param shouldReceive whether to bind as a transceiver. The link ends when that changes
   * @param incoming gets each deliver_sm and data_sm on the reading thread, and must not wait. It
   *     must {@link #enqueue} a response to each
   */
  Link(
      SmppSettings account,
      Duration timeout,
      BooleanSupplier shouldReceive,
      BiConsumer<Link, Pdu> incoming) {
    this.shouldReceive = shouldReceive;
    receives = shouldReceive.getAsBoolean();
    this.account = account;
    this.timeout = timeout;
    this.incoming = incoming;
  }

  /** Connects, asks to bind, and reads until the link ends. */
  void read() {
    try {
      Socket connection = connect();
      DataInputStream in =
          new DataInputStream(new BufferedInputStream(connection.getInputStream()));
      out = connection.getOutputStream();
      out.write(expect(Pdu.bind(account, receives), bindResponse).bytes());
      while (true) {
        Pdu pdu = Pdu.read(in);
        heardAt = System.nanoTime();
        handle(pdu);
      }
    } catch (IOException e) {
      close(explain(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      close("the connection was given up");
    }
  }

  /** Waits for the response to the bind that {@link #read} asks for. */
  Pdu awaitBind() throws IOException, InterruptedException {
    try {
      return await(bindResponse, timeout);
    } catch (TimeoutException e) {
      throw new IOException("no bind within SendTimeout", e);
    }
  }

  /** Writes requests and responses, and an enquire_link when idle, until the link ends. */
  void write() throws InterruptedException {
    long keepAlive = account.keepAlive().toNanos();
    long enquireAt = System.nanoTime() + keepAlive;
    try {
      while (!isOutdated() || !unanswered.isEmpty()) {
        Pdu pdu =
            unwritten.poll(Math.min(enquireAt - System.nanoTime(), RECHECK.toNanos()), NANOSECONDS);
        if (pdu == END) {
          return;
        } else if (pdu != null || enquireAt - System.nanoTime() <= 0) {
          out.write(
              (pdu != null ? pdu : number(Pdu.request(SMPPConstant.CID_ENQUIRE_LINK))).bytes());
          enquireAt = System.nanoTime() + keepAlive;
        }
      }
      endCause.compareAndSet(null, "the store's environment has changed, so it binds anew");
      CompletableFuture<Pdu> response = new CompletableFuture<>();
      out.write(expect(Pdu.request(SMPPConstant.CID_UNBIND), response).bytes());
      await(response, TransportThreads.CLOSE_WAIT);
    } catch (IOException e) {
      close(explain(e));
    } catch (TimeoutException e) {
      close("it has stopped answering");
    }
  }

  /** Whether the SMSC delivers receipts and replies on it. */
  boolean receives() {
    return receives;
  }

  /** Whether it is of the wrong kind now, and ends once its requests are answered. */
  boolean isOutdated() {
    return receives != shouldReceive.getAsBoolean();
  }

  /** Sends a request and waits for its response. */
  Pdu exchange(Pdu request, Duration limit)
      throws IOException, InterruptedException, TimeoutException {
    long start = System.nanoTime();
    CompletableFuture<Pdu> response = new CompletableFuture<>();
    Pdu numbered = expect(request, response);
    try {
      enqueue(numbered);
      if (!isOpen()) {
        throw new IOException(endCause());
      }
      return await(response, limit);
    } catch (InterruptedException | TimeoutException e) {
      // One lost response, or a short wait, is no reason to fail other handlers' requests.
      if (heardAt - start < 0 && System.nanoTime() - start > timeout.toNanos() / 2) {
        close("it has stopped answering");
      }
      throw e;
    } finally {
      unanswered.remove(numbered.sequence());
    }
  }

  /** Queues a response or a request for the writer, without waiting. */
  void enqueue(Pdu pdu) {
    if (isOpen() && !unwritten.offer(pdu)) {
      close("it has stopped reading");
    }
  }

  /** Takes leave, so that the SMSC frees the bind at once. */
  void unbind(Duration limit) throws IOException, InterruptedException, TimeoutException {
    if (bindResponse.isDone()) {
      exchange(Pdu.request(SMPPConstant.CID_UNBIND), limit);
    }
  }

  boolean isOpen() {
    return endCause.get() == null;
  }

  String endCause() {
    return String.valueOf(endCause.get());
  }

  /** Ends both threads and fails what is unanswered. Never blocks; the first cause is kept. */
  void close(String cause) {
    endCause.compareAndSet(null, cause);
    IOException failure = new IOException(endCause());
    try {
      socket.close();
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
    bindResponse.completeExceptionally(failure);
    unanswered.values().forEach(response -> response.completeExceptionally(failure));
    do {
      unwritten.clear();
    } while (!unwritten.offer(END));
  }

  private Socket connect() throws IOException {
    socket.connect(new InetSocketAddress(account.host(), account.port()));
    socket.setTcpNoDelay(true);
    // By then an enquire_link has gone unanswered.
    long silence = account.keepAlive().plus(timeout).toMillis();
    socket.setSoTimeout((int) Math.min(silence, Integer.MAX_VALUE));
    SSLSocketFactory tls = account.tls();
    if (tls == null) {
      return socket;
    }
    SSLSocket secure = (SSLSocket) tls.createSocket(socket, account.host(), account.port(), true);
    SSLParameters parameters = secure.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secure.setSSLParameters(parameters);
    secure.startHandshake();
    return secure;
  }

  private void handle(Pdu pdu) throws IOException, InterruptedException {
    if (pdu.isResponse()) {
      CompletableFuture<Pdu> response = unanswered.remove(pdu.sequence());
      if (response != null) {
        response.complete(pdu);
      }
      return;
    }
    switch (pdu.command()) {
      case SMPPConstant.CID_ENQUIRE_LINK -> reply(pdu.response(0));
      case SMPPConstant.CID_DELIVER_SM, SMPPConstant.CID_DATA_SM -> incoming.accept(this, pdu);
      case SMPPConstant.CID_UNBIND -> {
        endCause.compareAndSet(null, "it ended the bind");
        reply(pdu.response(0));
        reply(END);
      }
      case SMPPConstant.CID_ALERT_NOTIFICATION -> {} // It has no response.
      default -> reply(pdu.nack());
    }
  }

  private void reply(Pdu pdu) throws IOException, InterruptedException {
    if (!unwritten.offer(pdu, timeout.toNanos(), NANOSECONDS)) {
      throw new IOException("it has stopped reading");
    }
  }

  private Pdu expect(Pdu request, CompletableFuture<Pdu> response) {
    Pdu numbered = number(request);
    unanswered.put(numbered.sequence(), response);
    return numbered;
  }

  private Pdu number(Pdu request) {
    return request.numbered(sequence.updateAndGet(last -> last % Integer.MAX_VALUE + 1));
  }

  private Pdu await(CompletableFuture<Pdu> response, Duration limit)
      throws IOException, InterruptedException, TimeoutException {
    try {
      return response.get(limit.toNanos(), NANOSECONDS);
    } catch (ExecutionException e) {
      throw new IOException(endCause(), e);
    }
  }

  private static String explain(IOException e) {
    if (e instanceof EOFException) {
      return "it closed the connection";
    } else if (e instanceof SocketTimeoutException) {
      return "it has stopped answering";
    } else if (e instanceof UnknownHostException) {
      return "the host is unknown";
    }
    String text = Spelling.oneLine(String.valueOf(e.getMessage()), 300);
    return e instanceof SSLException
        ? "TLS failed; check Security, CaFile and KeyStore: " + text
        : text;
  }
}

package dev.tidings.service.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.service.Problem;
import dev.tidings.service.Problem.Kind;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON bodies within a bounded share of the heap.
 *
 * <p>A request thread holds {@value #SMALL_BYTES} bytes at most until it has a turn, and keeps the
 * turn for as long as the parsed body is in use. Large bodies take turns among themselves, so that
 * slow uploads never hold up ordinary messages.
 */
public final class RequestBodies {

  /** Room for the largest message in Base64. */
  public static final int MAX_BYTES = 14 * 1024 * 1024;

  private static final int SMALL_BYTES = 64 * 1024;
  private static final int SMALL_TURNS = 64;
  private static final long HEAP_PER_LARGE_TURN = 256L * 1024 * 1024;
  private static final int MAX_LARGE_TURNS = 8;
  private static final int WAIT_SECONDS = 10;

  /** JSON, and what curl and fetch call a body when they are not told its type. */
  private static final Pattern READ_AS_JSON =
      Pattern.compile(
          "(?i)\\s*(application/([\\w.-]+\\+)?json|application/x-www-form-urlencoded|text/plain)?"
              + "\\s*(;.*)?");

  private final Semaphore smallTurns = new Semaphore(SMALL_TURNS, true);
  private final Semaphore largeTurns = new Semaphore(largeTurns(), true);

  /** Gives the body, as {@link JsonInput} parses it, to {@code use}. */
  public <T> T read(HttpServletRequest request, Function<@Nullable Object, T> use) {
    Charset charset = charset(request);
    checkSize(request.getContentLengthLong(), MAX_BYTES);
    try {
      InputStream body = request.getInputStream();
      byte[] head = body.readNBytes(SMALL_BYTES + 1);
      if (head.length == 0 && request.getContentLengthLong() > 0) {
        // A servlet filter of the host that asks for a parameter uses up the body of a form.
        throw Problem.badRequest(
            "The body is gone, perhaps read as a form; send Content-Type: application/json");
      }
      boolean small = head.length <= SMALL_BYTES;
      Semaphore turns = small ? smallTurns : largeTurns;
      await(turns);
      try {
        return use.apply(
            JsonInput.parse(small ? new ByteArrayInputStream(head) : whole(head, body), charset));
      } finally {
        turns.release();
      }
    } catch (IOException e) {
      throw Problem.badRequest("The body did not arrive whole");
    }
  }

  private static InputStream whole(byte[] head, InputStream body) throws IOException {
    byte[] rest = body.readNBytes(MAX_BYTES + 1 - head.length);
    checkSize((long) head.length + rest.length, MAX_BYTES);
    return new SequenceInputStream(new ByteArrayInputStream(head), new ByteArrayInputStream(rest));
  }

  private static Charset charset(HttpServletRequest request) {
    String type = request.getContentType();
    if (type != null && !READ_AS_JSON.matcher(type).matches()) {
      throw new Problem(Kind.UNSUPPORTED_TYPE, "The Content-Type must be application/json");
    }
    String name = request.getCharacterEncoding();
    try {
      return name == null ? UTF_8 : Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new Problem(Kind.UNSUPPORTED_TYPE, "The Content-Type's charset is unknown; use UTF-8");
    }
  }

  /** Refuses a body of more than {@code limit} bytes. */
  public static void checkSize(long bytes, int limit) {
    if (bytes > limit) {
      throw new Problem(Kind.TOO_LARGE, "The body is over the limit of " + limit + " bytes");
    }
  }

  private static void await(Semaphore turns) {
    try {
      if (turns.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new Problem(Kind.UNAVAILABLE, "Too many requests are being read; nothing was accepted");
  }

  private static int largeTurns() {
    long turns = Runtime.getRuntime().maxMemory() / HEAP_PER_LARGE_TURN;
    return (int) Math.max(1, Math.min(MAX_LARGE_TURNS, turns));
  }
}

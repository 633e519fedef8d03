package dev.tidings.transport.httpclient;

import dev.tidings.spi.Outcome;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.text.Spelling;
import dev.tidings.transport.common.TextSetting;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Judges an answer by its body too, since many receivers report a failure in a 200. */
public final class AnswerPatterns {
  public static final Setting<Pattern> SUCCESS = TextSetting.pattern("SuccessPattern");
  public static final Setting<Pattern> FAILURE = TextSetting.pattern("FailurePattern");
  public static final Setting<Pattern> ID =
      Setting.of(
          "IdPattern",
          "a Java regular expression with a group, in parentheses, for the id",
          AnswerPatterns::withGroup);

  private static final int MAX_CODE = 40;
  private static final int MAX_ID = 200;

  private final @Nullable Pattern success;
  private final @Nullable Pattern failure;
  private final @Nullable Pattern id;

  public AnswerPatterns(Settings settings) {
    success = settings.find(SUCCESS).orElse(null);
    failure = settings.find(FAILURE).orElse(null);
    id = settings.find(ID).orElse(null);
  }

  /** {@code redact} is given each part of the body that the outcome quotes. */
  public Outcome judge(Response response, UnaryOperator<String> redact) {
    String body = response.text();
    Optional<String> reported = find(failure, body).map(found -> note(found, redact));
    if (!response.isSuccess()) {
      return response.outcome(response.cause() + reported.orElse(""));
    } else if (response.body() == null && (success != null || failure != null)) {
      return Outcome.receiverFailed(response + ", but the body did not come whole");
    } else if (reported.isPresent()) {
      return Outcome.retry(response + reported.get()).after(response.retryAfter());
    }
    // Created, Accepted and No Content say enough alone; a bare OK does not.
    boolean saidByStatus = response.status() != 200 && body.isEmpty();
    if (success != null && !saidByStatus && find(success, body).isEmpty()) {
      return Outcome.retry(response + ", but the body does not match SuccessPattern")
          .after(response.retryAfter());
    }
    return Outcome.delivered(
        find(id, body)
            .map(found -> found.group(1))
            .map(text -> Spelling.oneLine(redact.apply(text), MAX_ID))
            .orElse(null));
  }

  private static Optional<MatchResult> find(@Nullable Pattern pattern, String body) {
    return pattern == null ? Optional.empty() : pattern.matcher(body).results().findFirst();
  }

  /** The end of a cause. Of the body it quotes only what the pattern's first group picks out. */
  private static String note(MatchResult failure, UnaryOperator<String> redact) {
    return failure.groupCount() == 0 || failure.group(1) == null
        ? ", and the body matches FailurePattern"
        : " with error " + Spelling.oneLine(redact.apply(failure.group(1)), MAX_CODE);
  }

  private static Pattern withGroup(String text) {
    Pattern pattern = Pattern.compile(text);
    TextSetting.require(pattern.matcher("").groupCount() > 0);
    return pattern;
  }
}

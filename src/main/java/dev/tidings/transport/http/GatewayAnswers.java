package dev.tidings.transport.http;

import dev.tidings.spi.Outcome;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.transport.common.AccountFault;
import dev.tidings.transport.common.TextSetting;
import dev.tidings.transport.httpclient.AnswerPatterns;
import dev.tidings.transport.httpclient.JsonPart;
import dev.tidings.transport.httpclient.Response;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds whose fault a gateway's refusal is, which its status seldom says. */
final class GatewayAnswers {
  static final Setting<Pattern> REJECTED = TextSetting.pattern("RejectedPattern");

  /** Twilio's numbers for a recipient that is invalid, has replied STOP, or is no mobile. */
  private static final Set<Integer> TWILIO_REJECTIONS = Set.of(21211, 21610, 21614);

  /** Kannel's 403 for a number that none of its SMSCs serves. */
  private static final String KANNEL_NO_ROUTE = "Not routable";

  /** Most of a gateway's request is made of settings, so its 400 alone does not blame the SMS. */
  private static final Pattern ABOUT_THE_SMS =
      Pattern.compile(
          "(?<![a-z])(number|recipient|destination|receiver|msisdn|phone|mobile|too.?long"
              + "|characters?|invalid.{1,2}to)(?![a-z])",
          Pattern.CASE_INSENSITIVE);

  private static final Set<Integer> TOO_LARGE = Set.of(413, 414);

  /** A shorter text may be a piece of the gateway's own words or codes. */
  private static final int SHORTEST_ECHO = 8;

  private final AnswerPatterns patterns;
  private final @Nullable Pattern rejected;

  GatewayAnswers(Settings settings) {
    patterns = new AnswerPatterns(settings);
    rejected = settings.find(REJECTED).orElse(null);
  }

  /**
   * What an answer means.
   *
   * @param text what was sent, which the answer may echo
   * @param reject gives the outcome for a number that the gateway refuses, from its cause
   */
  Outcome judge(Response response, String text, Function<String, Outcome> reject) {
    Outcome outcome = patterns.judge(response, part -> part);
    String words =
        text.length() < SHORTEST_ECHO ? response.text() : response.text().replace(text, " ");
    if (rejected != null && rejected.matcher(words).find()) {
      return reject.apply(response + ", and the body matches RejectedPattern");
    } else if (response.status() == 403 && words.startsWith(KANNEL_NO_ROUTE)) {
      return Outcome.retry(response + ": it has no route to this number");
    }
    String cause = blameOnMessage(outcome);
    if (cause == null) {
      return outcome;
    }
    int code = JsonPart.parse(response.body()).get("code").number(0);
    if (TWILIO_REJECTIONS.contains(code)) {
      return reject.apply(response + " with error " + code);
    }
    return AccountFault.ofTwilio(code)
        .or(() -> AccountFault.ofWords(words))
        .<Outcome>map(fault -> fault.outcome(cause).after(response.retryAfter()))
        .orElseGet(
            () ->
                blamesSms(response, words)
                    ? outcome
                    : Outcome.retry(cause).after(response.retryAfter()));
  }

  private static boolean blamesSms(Response response, String words) {
    return TOO_LARGE.contains(response.status())
        || (ABOUT_THE_SMS.matcher(AccountFault.prose(words)).find()
            && !AccountFault.isSuspected(words));
  }

  /** The cause, if the outcome is a failure of this message alone. */
  private static @Nullable String blameOnMessage(Outcome outcome) {
    if (outcome instanceof Outcome.Transient failure && failure.scope() == Outcome.Scope.MESSAGE) {
      return failure.cause();
    }
    return outcome instanceof Outcome.Permanent failure ? failure.cause() : null;
  }
}

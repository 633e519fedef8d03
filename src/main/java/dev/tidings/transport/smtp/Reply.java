package dev.tidings.transport.smtp;

import dev.tidings.text.Spelling;
import dev.tidings.transport.common.AccountFault;
import jakarta.mail.Transport;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mail server's reply.
 *
 * @param status its enhanced status code, such as {@code 5.1.1}, or empty
 * @param words all of it, on one line
 */
record Reply(int code, String status, String words) {
  private static final int MAX_READ = 2000;
  private static final int MAX_QUOTED = 200;

  private static final Pattern START =
      Pattern.compile("([2-5]\\d\\d)(?:[ -]#?([245]\\.\\d{1,3}\\.\\d{1,3}))?(?!\\d)");

  private static final Set<String> GONE_STATUSES = Set.of("5.1.1", "5.1.2", "5.1.6", "5.1.10");

  private static final Pattern TOO_MANY =
      Pattern.compile(
          "too many (recipients|rcpt|addresses)|recipient (count|limit) (exceed|reached)"
              + "|max(imum)? (number of |allowed )?recipients",
          Pattern.CASE_INSENSITIVE);

  /** RFC 3463: a bad address, or a mailbox that is closed or full. */
  private static final Pattern RECIPIENT_STATUS =
      Pattern.compile("5\\.(1\\.([1-46]|10)|2\\.[1-3])");

  private static final Pattern RECIPIENT_WORDS =
      Pattern.compile(
          "(no such|unknown|invalid|bad|illegal|unrouteable) (user|recipient|mailbox|(e-?mail )?address)"
              + "|(user|recipient|mailbox|address)( _)? (is |was )?(unknown|not found|not local|unavailable"
              + "|disabled|full|does not exist|doesn't exist)|no mailbox"
              // Microsoft 365, for an address that its directory lacks.
              + "|5\\.4\\.1 .*recipient address rejected",
          Pattern.CASE_INSENSITIVE);

  /** RFC 3463: a bad address, the size or the content. After the content, a mailbox may be ours. */
  private static final Pattern MAIL_STATUS =
      Pattern.compile("5\\.(1\\.([1-46]|10)|2\\.3|3\\.4|6\\.\\d+)");

  private static final Pattern MAIL_WORDS =
      Pattern.compile(
          "\\b(spam|virus|malware|infected|phishing|content|attachment|headers?|too (big|large|long)"
              + "|message size|illegal address|missing final)\\b",
          Pattern.CASE_INSENSITIVE);

  /** Beside these, words about a recipient or spam prove nothing. */
  private static final Pattern ABOUT_US =
      Pattern.compile(
          "\\b(account|sender|sending|client|ip|reputation|quota)\\b", Pattern.CASE_INSENSITIVE);

  private static final String ID = "([\\w.+=@-]{1,128}+)";

  /**
   * No standard has a place for the id, and other words might quote the mail. These are the forms
   * of Postfix and its likes, Exim, Exchange, Sendmail, Gmail, Amazon SES and Microsoft 365.
   */
  private static final List<Pattern> QUEUE_IDS =
      Stream.of(
              "queued as <?" + ID,
              "[ \\[](?:internal)?id=" + ID,
              " " + ID + " message accepted",
              " " + ID + " - gsmtp",
              "^250 ok (?=\\S*\\d)" + ID + "$",
              " ok <" + ID + ">")
          .map(form -> Pattern.compile(form, Pattern.CASE_INSENSITIVE))
          .toList();

  /** The reply that an exception of Jakarta Mail carries, if it carries one. */
  static @Nullable Reply in(Throwable failure) {
    return parse(failure.getMessage());
  }

  /**
   * The last reply on a connection. The API has no way to it, and the provider's class is in a
   * package that differs between servers and that they need not show to an application.
   */
  static @Nullable Reply lastOn(Transport connection) {
    try {
      return parse(connection.getClass().getMethod("getLastServerResponse").invoke(connection));
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  private static @Nullable Reply parse(@Nullable Object reply) {
    String text = String.valueOf(reply).strip();
    Matcher start = START.matcher(text);
    if (!start.lookingAt()) {
      return null;
    }
    String status = start.group(2) == null ? "" : start.group(2);
    return new Reply(Integer.parseInt(start.group(1)), status, Spelling.oneLine(text, MAX_READ));
  }

  /** The reply without its words. */
  String codes() {
    return (code + " " + status).strip();
  }

  /** The reply, cut short. */
  String text() {
    return Spelling.oneLine(words, MAX_QUOTED);
  }

  /** The same for a cause, which is logged and kept in the history. */
  String masked() {
    return Spelling.oneLine(Mailbox.masked(words), MAX_QUOTED);
  }

  @Nullable String queueId() {
    return QUEUE_IDS.stream()
        .map(form -> form.matcher(words))
        .filter(Matcher::find)
        .map(found -> found.group(1))
        .findFirst()
        .orElse(null);
  }

  private boolean isPermanent() {
    return code >= 500;
  }

  /** RFC 5321, 4.5.3.1.10, has a client read 552 to RCPT as 452, and Jakarta Mail does. */
  boolean refusesRecipient() {
    return isPermanent() && code != 552;
  }

  /** Whether, as a reply to RCPT, it asks for this recipient in a further transaction. */
  boolean isRecipientLimit() {
    return saysTooManyRecipients() || ((code == 452 || code == 552) && status.isEmpty());
  }

  boolean saysTooManyRecipients() {
    return (status.endsWith(".5.3") || TOO_MANY.matcher(words).find()) && accountFault().isEmpty();
  }

  /** Why any other mail would get this reply too, if it would. */
  Optional<AccountFault> accountFault() {
    return AccountFault.ofSmtp(code, status, words);
  }

  /** Whether, as a 5xx to RCPT, it shows that this recipient is at fault. */
  boolean blamesRecipient() {
    return AccountFault.isClosedRecipient(status, words)
        || shows(RECIPIENT_STATUS, RECIPIENT_WORDS);
  }

  /** Whether, as the reply to the content, it shows that this mail can never go. */
  boolean blamesMail() {
    return isPermanent() && shows(MAIL_STATUS, MAIL_WORDS);
  }

  private boolean shows(Pattern statuses, Pattern phrases) {
    String prose = AccountFault.prose(words);
    return accountFault().isEmpty()
        && (statuses.matcher(status).matches()
            || (phrases.matcher(prose).find() && !ABOUT_US.matcher(prose).find()));
  }

  boolean isSystemTrouble() {
    return status.startsWith("4.3.") || status.startsWith("4.4.");
  }

  static boolean meansGone(String status) {
    return GONE_STATUSES.contains(status);
  }
}

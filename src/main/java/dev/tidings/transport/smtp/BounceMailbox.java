package dev.tidings.transport.smtp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.spi.Deadline;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.spi.TransportContext;
import dev.tidings.transport.common.ReceiverFailedException;
import dev.tidings.transport.common.Tls;
import dev.tidings.transport.httpclient.AccessTokens;
import dev.tidings.transport.httpclient.ClientCredentials;
import jakarta.mail.FetchProfile;
import jakarta.mail.Folder;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Store;
import jakarta.mail.UIDFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.UUID;

/** Reads the reports in an IMAP folder, a batch at a time, and changes nothing there. */
final class BounceMailbox implements AutoCloseable {
  static final Setting<String> PASSWORD = Setting.text("BouncePassword").secret();

  private static final int BATCH = 200;

  /** A report comes first in its mail, and what follows is our own content. */
  private static final int MAX_BYTES = 256 * 1024;

  /** With less than this left, a batch ends early, so that a slow server is still read. */
  private static final Duration TIME_TO_END = Duration.ofSeconds(40);

  private final BounceUrl url;
  private final Session session;
  private final MailLogin login;

  /**
   * What one read has found.
   *
   * @param checkpoint the folder's identity and UIDVALIDITY, and then the last UID that was read
   * @param unread how many mails are still to be read
   */
  record Batch(List<BounceReport> reports, String checkpoint, int unread) {}

  /** Checks the settings, and connects to nothing. */
  BounceMailbox(TransportContext context) {
    Settings settings = context.settings();
    url = settings.get(BounceUrl.SETTING);
    String password = settings.find(PASSWORD).orElse("");
    if (password.isEmpty() && settings.find(ClientCredentials.TOKEN_URL).isEmpty()) {
      throw settings.invalid(PASSWORD, "is not set; BounceUrl needs it, or TokenUrl");
    }
    Properties properties = new Properties();
    properties.put("mail.imap.host", url.host());
    properties.put("mail.imap.port", Integer.toString(url.port()));
    String millis = Long.toString(Math.min(context.sendTimeout().toMillis(), Integer.MAX_VALUE));
    properties.put("mail.imap.connectiontimeout", millis);
    properties.put("mail.imap.timeout", millis);
    properties.put("mail.imap.peek", "true");
    properties.put("mail.imap.fetchsize", Integer.toString(MAX_BYTES / 4));
    // The fallback would try again without the private CA.
    properties.put("mail.imap.socketFactory.fallback", "false");
    if (url.tls()) {
      properties.put("mail.imap.ssl.enable", "true");
      properties.put("mail.imap.ssl.checkserveridentity", "true");
      properties.put("mail.imap.ssl.socketFactory", Tls.context(settings).getSocketFactory());
    }
    if (password.isEmpty()) {
      properties.put("mail.imap.auth.mechanisms", "XOAUTH2");
    }
    InterruptibleSockets.install(properties, "mail.imap.", context.sendTimeout());
    session = Session.getInstance(properties);
    AccessTokens tokens =
        password.isEmpty() ? ClientCredentials.tokens(context).orElseThrow() : null;
    login = new MailLogin(url.user(), password, tokens);
  }

  /**
   * Reads on from a checkpoint, or from the start if that is another folder's. An interrupt ends
   * it.
   */
  Batch read(String checkpoint, Deadline deadline)
      throws MessagingException, IOException, ReceiverFailedException {
    try (Store store = session.getStore("imap")) {
      login.connect(store, deadline);
      Folder folder = store.getFolder(url.folder());
      folder.open(Folder.READ_ONLY);
      return read(folder, checkpoint, deadline);
    }
  }

  @Override
  public void close() {
    login.close();
  }

  @Override
  public String toString() {
    return url.folder() + " at " + url.host() + ":" + url.port();
  }

  private Batch read(Folder folder, String checkpoint, Deadline deadline)
      throws MessagingException, IOException {
    UIDFolder uids = (UIDFolder) folder;
    UUID identity = UUID.nameUUIDFromBytes((url.user() + " " + this).getBytes(UTF_8));
    String prefix = identity + " " + uids.getUIDValidity() + " ";
    long last =
        checkpoint.startsWith(prefix) ? Long.parseLong(checkpoint.substring(prefix.length())) : 0;
    int count = folder.getMessageCount();
    int done = countUpTo(folder, count, last);
    Message[] mails = folder.getMessages(done + 1, Math.min(count, done + BATCH));
    FetchProfile profile = new FetchProfile();
    profile.add(UIDFolder.FetchProfileItem.UID);
    folder.fetch(mails, profile);

    List<BounceReport> reports = new ArrayList<>();
    int read = 0;
    try {
      while (read < mails.length
          && (read == 0 || deadline.remaining().compareTo(TIME_TO_END) > 0)) {
        long uid = uids.getUID(mails[read]);
        BounceReport.of(session, startOf(mails[read])).ifPresent(reports::add);
        last = uid;
        read++;
      }
    } catch (MessagingException | IOException e) {
      // What has been read counts, and the next batch meets the trouble again if it lasts.
      if (read == 0) {
        throw e;
      }
    }
    return new Batch(reports, prefix + last, count - done - read);
  }

  /** A binary search, since asking for all later UIDs has no bound. UIDs rise with the numbers. */
  private static int countUpTo(Folder folder, int count, long uid) throws MessagingException {
    int low = 0;
    int high = count;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (((UIDFolder) folder).getUID(folder.getMessage(middle)) <= uid) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** Jakarta Mail fetches a mail piece by piece as it writes it, so the rest is never fetched. */
  private static byte[] startOf(Message mail) throws MessagingException, IOException {
    ByteArrayOutputStream start = new ByteArrayOutputStream();
    try {
      mail.writeTo(
          new OutputStream() {
            @Override
            public void write(int one) throws IOException {
              write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
              start.write(bytes, offset, length);
              if (start.size() >= MAX_BYTES) {
                throw new IOException("That is enough");
              }
            }
          });
    } catch (IOException e) {
      if (start.size() < MAX_BYTES) {
        throw e;
      }
    }
    return start.toByteArray();
  }
}

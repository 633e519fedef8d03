package dev.tidings.transport.smtp;

import dev.tidings.spi.Setting;
import dev.tidings.transport.common.TextSetting;
import dev.tidings.transport.httpclient.WebUrl;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The IMAP folder that bounces and complaints come to. */
record BounceUrl(boolean tls, String user, String host, int port, String folder) {
  static final Setting<BounceUrl> SETTING =
      Setting.of(
              "BounceUrl",
              "like imaps://user@host/INBOX, with no password. imap:// has no TLS, and is only for loopback",
              BounceUrl::parse)
          .shownAs(text -> text.replaceFirst("(?s):(?!//).*@", ":" + Setting.MASK + "@"));

  /** A user's name is often an address, and people leave its at sign as it is. */
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)imap(?<tls>s?)://(?<user>[^:/\\p{Cntrl}]+)@(?<server>[^@/?#]+?(?<port>:\\d+)?)(?:/(?<folder>[^@?#\\p{Cntrl}]*))?");

  private static BounceUrl parse(String text) {
    Matcher url = FORM.matcher(text);
    TextSetting.require(url.matches());
    boolean tls = !url.group("tls").isEmpty();
    WebUrl server = WebUrl.parse("http://" + url.group("server"));
    TextSetting.require(tls || server.isLoopback());
    int usualPort = tls ? 993 : 143;
    String folder = url.group("folder") == null ? "" : url.group("folder").replaceFirst("/$", "");
    return new BounceUrl(
        tls,
        WebUrl.decode(url.group("user")),
        server.host().replace("[", "").replace("]", ""),
        url.group("port") == null ? usualPort : server.port(),
        folder.isEmpty() ? "INBOX" : WebUrl.decode(folder));
  }
}

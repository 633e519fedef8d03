package dev.tidings.transport.common;

import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import java.util.List;
import java.util.regex.Pattern;

/** Kinds of settings, and checks of them, that several transports have. */
public final class TextSetting {
  private static final String NAME_OR_IPV4 = "[\\w.-]{1,253}";
  private static final String IPV6 = "\\[?(?:\\p{XDigit}{0,4}:){2,7}[\\p{XDigit}.]{0,15}]?";

  private TextSetting() {}

  public static Setting<String> host(String name) {
    String allowed = "a host name or an IP address, with no scheme or port";
    return matching(name, allowed, NAME_OR_IPV4 + "|" + IPV6);
  }

  public static Setting<String> matching(String name, String allowed, String regex) {
    Pattern form = Pattern.compile(regex);
    return Setting.of(
        name,
        allowed,
        text -> {
          require(form.matcher(text).matches());
          return text;
        });
  }

  public static Setting<Pattern> pattern(String name) {
    return Setting.of(name, "a Java regular expression", Pattern::compile);
  }

  /** Refuses the text that is being parsed. The setting's own error says what is allowed. */
  public static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException();
    }
  }

  /** Fails the start if any of these is set. */
  public static void forbid(Settings settings, List<Setting<?>> unwanted, String problem) {
    for (Setting<?> setting : unwanted) {
      if (settings.find(setting).isPresent()) {
        throw settings.invalid(setting, problem);
      }
    }
  }
}

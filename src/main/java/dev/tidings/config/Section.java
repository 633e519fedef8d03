package dev.tidings.config;

import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import dev.tidings.text.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The keys under one prefix, such as {@code notifier.mail.}, in whatever spellings they came. It
 * only picks among those: {@link Settings} checks names and values.
 */
final class Section {
  /** Room for a bundle of certificates. */
  private static final int MAX_VALUE = 1 << 20;

  private static final String GARBLED =
      "has characters that were read in the wrong encoding; in a properties file write each"
          + " non-ASCII one as \\uXXXX (\\u00fc for a u with two dots), and for the environment or a"
          + " system property start the server with LANG=C.UTF-8";

  private static final Pattern NEVER_MEANT = Pattern.compile("[\\uFFFD\\x80-\\x9F]");

  /** UTF-8, byte by byte, of the scripts in use: such as U+00C3 U+00BC for a u with two dots. */
  private static final Pattern UTF_8_BYTES =
      Pattern.compile("[\\xC2-\\xC8\\xCE-\\xDB][\\xA0-\\xBF]|[\\xE0-\\xEF][\\xA0-\\xBF]{2}");

  private static final Pattern NOT_ASCII = Pattern.compile("\\P{ASCII}");

  private final String prefix;
  private final ConfigKeys keys;
  private final Set<String> lookedUp = new HashSet<>();
  private final Map<String, List<Entry>> entries = new LinkedHashMap<>();

  private record Entry(String name, Property property) {}

  /** The caller adds the listed keys. Those that are not listed are looked up when asked for. */
  Section(String prefix, ConfigKeys keys) {
    this.prefix = prefix;
    this.keys = keys;
  }

  String prefix() {
    return prefix;
  }

  void add(String name, Property property) {
    List<Entry> spellings = entries.computeIfAbsent(Spelling.fold(name), any -> new ArrayList<>());
    spellings.add(new Entry(name, property));
    spellings.sort(Comparator.comparingInt(entry -> -entry.property().rank()));
  }

  /** Whether the setting has a key here, even a blank one. */
  boolean has(Setting<?> setting) {
    return !spellings(setting).isEmpty();
  }

  /** Whether its highest source has a <code>${...}</code> that names nothing. */
  boolean isUnresolved(Setting<?> setting) {
    return has(setting) && !spellings(setting).get(0).property().resolved();
  }

  /**
   * The text of a setting, from its highest source; empty if that leaves it blank.
   *
   * @throws InvalidSettingException if that source gives two values, or none that can be read
   */
  Optional<String> text(Setting<?> setting) {
    List<Entry> spellings = spellings(setting);
    if (spellings.isEmpty()) {
      return Optional.empty();
    }
    Property first = spellings.get(0).property();
    if (!first.resolved()) {
      throw new InvalidSettingException(
          label(setting.name())
              + " has a ${...} that names no property; write \\${ for those two characters");
    } else if (first.value().length() > MAX_VALUE) {
      throw new InvalidSettingException(
          label(setting.name()) + " is longer than " + MAX_VALUE + " characters");
    } else if (isGarbled(first.value())) {
      throw new InvalidSettingException(label(setting.name()) + " " + GARBLED);
    }
    String text = Spelling.trim(first.value());
    for (Entry entry : spellings) {
      Property other = entry.property();
      if (other.rank() == first.rank() && !Spelling.trim(other.value()).equals(text)) {
        throw new InvalidSettingException(
            "%s%s is set twice, to different values: as %s and as %s"
                .formatted(prefix, setting.name(), first, other));
      }
    }
    return Optional.of(text).filter(it -> !it.isEmpty());
  }

  /** The texts of those settings that are set here, by their declared names. */
  Map<String, String> texts(List<Setting<?>> declared, Problems problems) {
    Map<String, String> texts = new LinkedHashMap<>();
    for (Setting<?> setting : declared) {
      problems.check(() -> text(setting).ifPresent(text -> texts.put(setting.name(), text)));
    }
    return texts;
  }

  /**
   * The checked values.
   *
   * @throws InvalidSettingException naming all that is wrong, these problems included
   */
  Settings settings(List<Setting<?>> declared, Problems problems) {
    Map<String, String> texts = texts(declared, problems);
    return problems.orThrow(() -> Settings.parse(prefix, declared, texts, this::label));
  }

  /** A sentence, with the nearest known name, on each key that is none of these settings. */
  List<String> unknown(List<Setting<?>> declared) {
    List<Setting<?>> optional =
        declared.stream().<Setting<?>>map(it -> Setting.text(it.name())).toList();
    Problems problems = new Problems();
    for (List<Entry> spellings : entries.values()) {
      Map<String, String> name = Map.of(spellings.get(0).name(), "");
      problems.check(() -> Settings.parse(prefix, optional, name, this::label));
    }
    return problems.sentences();
  }

  /** Whether {@link Settings#named} would find the name. */
  static boolean declares(List<Setting<?>> declared, String name) {
    String folded = Spelling.fold(name);
    return declared.stream().anyMatch(setting -> Spelling.fold(setting.name()).equals(folded));
  }

  /** What to call a setting in an error: its key, and how that was written if otherwise. */
  String label(String name) {
    String key = prefix + name;
    List<Entry> spellings = entries.get(Spelling.fold(name));
    String written = spellings == null ? key : spellings.get(0).property().key();
    return Spelling.oneLine(key.equals(written) ? key : key + " (" + written + ")", 300);
  }

  private List<Entry> spellings(Setting<?> setting) {
    String name = setting.name();
    if (lookedUp.add(name)) {
      keys.unlisted(prefix, name).forEach(property -> add(name, property));
    }
    return entries.getOrDefault(Spelling.fold(name), List.of());
  }

  /**
   * Whether a server has read it in the wrong character set: Payara reads a properties file as
   * Latin-1, and Java reads the environment as ASCII under {@code LANG=POSIX}.
   */
  private static boolean isGarbled(String value) {
    String rest = UTF_8_BYTES.matcher(value).replaceAll("");
    return NEVER_MEANT.matcher(value).find()
        || (!rest.equals(value) && !NOT_ASCII.matcher(rest).find());
  }
}

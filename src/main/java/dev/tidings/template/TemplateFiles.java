package dev.tidings.template;

import dev.tidings.InvalidMessageException;
import dev.tidings.text.Spelling;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of one template in one locale, and remembers what it looked for in the folder, so
 * that an edited, new or deleted file is noticed. One thread reads; then any may ask for changes.
 */
final class TemplateFiles {
  static final String CLASS_PATH = "tidings/templates/";

  static final String SUBJECT = ".subject";
  static final String TEXT = ".txt";
  static final String HTML = ".html";
  static final List<String> EXTENSIONS = List.of(SUBJECT, TEXT, HTML);

  private static final int MAX_NAME = 200;

  /** No segment starts with a dot, so no name leads out of the folder. */
  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*(/\\w[\\w.-]*)*");

  private static final int MAX_BYTES = 2 * 1024 * 1024;

  /** File times are this coarse at worst, so a second edit within it may leave no trace. */
  private static final long TIME_GRAIN_MILLIS = 2000;

  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t\\n\\r\\f]]");

  private final ClassLoader loader;
  private final @Nullable Path folder;
  private final Locale locale;
  private final Locale base;
  private final List<Locale> nearest;
  private final Set<Stamp> stamps = new HashSet<>();
  private boolean justEdited;
  private int bytesRead;

  /** {@code locale} is the one in the file's name, or else the root. */
  record Source(String file, Locale locale, String text) {}

  private record Stamp(File file, long modified, long length) {
    static Stamp of(File file) {
      long modified = file.lastModified();
      return new Stamp(file, modified, file.length());
    }
  }

  /** {@code base} is the locale of the files that have none in their names. */
  TemplateFiles(ClassLoader loader, @Nullable Path folder, Locale locale, Locale base) {
    this.loader = loader;
    this.folder = folder;
    this.locale = locale;
    this.base = base;
    nearest = Locales.nearest(locale, base);
  }

  /** The locales that can serve the reader, nearest first. */
  List<Locale> locales() {
    return nearest;
  }

  /** The names of which a missing template is expected to have one. */
  List<String> usualNames(String name) {
    return Locales.usual(locale).stream().map(it -> name + Locales.endings(it).get(0)).toList();
  }

  /** This reader, as the reader of a file with that locale in its name. */
  Audience audienceOf(Locale file) {
    return Audience.of(locale, file.equals(Locale.ROOT) ? base : file);
  }

  boolean has(String name, Locale named) {
    return EXTENSIONS.stream().anyMatch(extension -> read(name, named, extension) != null);
  }

  /** The nearest translation of one file. */
  @Nullable Source nearest(String name, String extension) {
    return nearest.stream()
        .map(it -> read(name, it, extension))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  @Nullable Source read(String name, Locale named, String extension) {
    if (name.length() > MAX_NAME || !NAME.matcher(name).matches()) {
      throw new InvalidMessageException(
          "'%s' is not a template name; use up to %s ASCII letters, digits, '-', '_' and '.', with '/' after a folder"
              .formatted(Spelling.oneLine(name, MAX_NAME), MAX_NAME));
    }
    return Locales.endings(named).stream()
        .map(ending -> read(name + ending + extension, named))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private @Nullable Source read(String file, Locale named) {
    try (InputStream in = open(file)) {
      if (in == null) {
        return null;
      }
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      bytesRead += bytes.length;
      if (bytesRead > MAX_BYTES) {
        throw new InvalidMessageException(
            "with " + file + " its files pass 2 MiB, counting a partial each time it is included");
      }
      String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      Matcher control = CONTROL.matcher(text);
      if (control.find()) {
        // UTF-16 with no byte order mark passes for UTF-8 that is full of NUL.
        throw new InvalidMessageException(
            String.format(
                Locale.ROOT,
                "%s holds the control character U+%04X; save it as plain text in UTF-8",
                file,
                (int) text.charAt(control.start())));
      }
      // A file gives the same result from any editor: in an SMS, each CR would count.
      return new Source(file, named, text.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n"));
    } catch (CharacterCodingException e) {
      throw new InvalidMessageException(file + " is not in UTF-8");
    } catch (IOException e) {
      throw new InvalidMessageException(
          file + " cannot be read (" + e.getClass().getSimpleName() + ")");
    }
  }

  int bytesRead() {
    return bytesRead;
  }

  boolean unchanged() {
    return !justEdited && stamps.stream().allMatch(stamp -> stamp.equals(Stamp.of(stamp.file())));
  }

  private @Nullable InputStream open(String file) throws IOException {
    if (folder != null) {
      Path path = folder.resolve(file);
      boolean present = Files.isRegularFile(path);
      // A new file changes its folder, which is one look for all the names that are missing.
      Stamp stamp = Stamp.of((present ? path : Objects.requireNonNull(path.getParent())).toFile());
      stamps.add(stamp);
      justEdited |= Math.abs(System.currentTimeMillis() - stamp.modified()) < TIME_GRAIN_MILLIS;
      if (present) {
        return Files.newInputStream(path);
      }
    }
    return loader.getResourceAsStream(CLASS_PATH + file);
  }
}

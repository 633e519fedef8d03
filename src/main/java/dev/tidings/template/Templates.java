package dev.tidings.template;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.text.Spelling;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** An application's templates. Thread-safe. */
public final class Templates {
  private static final long MAX_CACHE_BYTES = 16L * 1024 * 1024;

  /** What a cached template costs beside its source, so that their number is bounded too. */
  private static final long ENTRY_BYTES = 8192;

  private final ClassLoader loader;
  private final @Nullable Path folder;
  private final Locale base;
  private final Map<Key, Translation> cache = new LinkedHashMap<>(16, 0.75f, true);
  private long cacheBytes;

  private record Key(String name, Locale locale) {}

  /**
   * Reads nothing until a message names a template.
   *
   * @param loader finds templates under {@code tidings/templates/}
   * @param folder holds files that win over the class path's and may change at any time
   * @param base the locale of the files that have none in their names
   */
  public Templates(ClassLoader loader, @Nullable Path folder, Locale base) {
    this.base = base.getLanguage().isEmpty() ? Locale.ENGLISH : Locales.plain(base);
    this.loader = loader;
    this.folder = folder;
  }

  /**
   * Fills the parts that the message lacks from its template, and clears the template's name. The
   * data stays. A message with no template comes back as it is.
   *
   * @param sms whether numbers and times must keep to the punctuation of the SMS alphabet
   * @param writing is told the length of each text before it is written, and may throw to refuse it
   * @throws InvalidMessageException naming the template, and the file or value that is at fault
   */
  public Message render(Message message, ZoneId zone, boolean sms, IntConsumer writing) {
    String name = message.template();
    if (name == null) {
      return message;
    }
    Locale locale = message.locale();
    try {
      Key key = new Key(Spelling.trim(name), Locales.plain(locale));
      Message rendered = translation(key).fill(message, zone, sms, writing);
      rendered.validate();
      return rendered;
    } catch (InvalidMessageException.TooLarge e) {
      throw e;
    } catch (InvalidMessageException e) {
      throw named(name, e);
    }
  }

  /**
   * Whether the template has a file with no locale in its name, and so can serve every reader.
   *
   * @throws InvalidMessageException if this is not a template name
   */
  public boolean exists(String name) {
    return files(Locale.ROOT).has(Spelling.trim(name), Locale.ROOT);
  }

  /**
   * Compiles the template in every translation, and checks its tags against the type of the data.
   *
   * @throws InvalidMessageException naming the file and the tag, or any other fault of a file
   */
  public void check(String name, Class<?> data) {
    try {
      Translation.load(name, files(Locale.ROOT)).check(data);
      for (Locale locale : TemplateListing.localesOf(name, loader, folder)) {
        if (files(Locale.ROOT).has(name, locale)) {
          Translation.load(name, files(locale)).check(data);
        }
      }
    } catch (InvalidMessageException e) {
      throw named(name, e);
    }
  }

  private TemplateFiles files(Locale locale) {
    return new TemplateFiles(loader, folder, locale, base);
  }

  private static InvalidMessageException named(String name, InvalidMessageException refusal) {
    return new InvalidMessageException(
        "Template '" + Spelling.oneLine(name, 200) + "': " + refusal.getMessage());
  }

  private Translation translation(Key key) {
    Translation translation = cached(key);
    if (translation == null || !translation.files().unchanged()) {
      translation = Translation.load(key.name(), files(key.locale()));
      remember(key, translation);
    }
    return translation;
  }

  private synchronized @Nullable Translation cached(Key key) {
    return cache.get(key);
  }

  private synchronized void remember(Key key, Translation translation) {
    Translation replaced = cache.put(key, translation);
    cacheBytes += weight(translation) - (replaced == null ? 0 : weight(replaced));
    for (var eldest = cache.values().iterator(); cacheBytes > MAX_CACHE_BYTES; eldest.remove()) {
      cacheBytes -= weight(eldest.next());
    }
  }

  private static long weight(Translation translation) {
    return ENTRY_BYTES + translation.files().bytesRead();
  }
}

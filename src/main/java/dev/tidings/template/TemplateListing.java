package dev.tidings.template;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Lists the folders and JARs that hold templates. To ask the class loader for each locale instead
 * takes ten thousand searches of the whole class path.
 */
final class TemplateListing {
  /** Any other ending, as in {@code signed_up}, belongs to the name of another template. */
  private static final List<Locale> LOCALES =
      Stream.concat(
              Stream.of(Locale.getAvailableLocales()),
              Stream.of(Locale.getISOLanguages()).map(Locale::forLanguageTag))
          .flatMap(locale -> Locales.usual(Locales.plain(locale)).stream())
          .distinct()
          .toList();

  private static final Pattern ENDING = Pattern.compile("_([a-zA-Z0-9_-]+)\\.\\w+");

  private TemplateListing() {}

  /** The locales in which the template may have a file. */
  static List<Locale> localesOf(String name, ClassLoader loader, @Nullable Path folder) {
    int slash = name.lastIndexOf('/') + 1;
    List<String> files = new ArrayList<>();
    if (folder != null) {
      files.addAll(filesIn(folder.resolve(name.substring(0, slash)).toFile()));
    }
    // A JAR need not have entries for its folders, so the template's own files lead to it too.
    List<URL> places =
        Stream.concat(
                Stream.of(name.substring(0, slash)),
                TemplateFiles.EXTENSIONS.stream().map(name::concat))
            .flatMap(it -> loader.resources(TemplateFiles.CLASS_PATH + it))
            .toList();
    try {
      for (URL place : places) {
        files.addAll(filesAt(place));
      }
    } catch (IOException | URISyntaxException | IllegalArgumentException e) {
      // It is no folder or JAR on disk, as in WildFly's virtual file system.
      return LOCALES;
    }
    String start = name.substring(slash);
    return files.stream()
        .filter(file -> file.startsWith(start))
        .map(file -> ENDING.matcher(file.substring(start.length())))
        .filter(Matcher::matches)
        .map(ending -> Locale.forLanguageTag(ending.group(1).replace('_', '-')))
        .filter(LOCALES::contains)
        .distinct()
        .toList();
  }

  private static List<String> filesAt(URL place) throws IOException, URISyntaxException {
    int endOfJar = place.getPath().lastIndexOf("!/");
    if (endOfJar < 0) {
      File file = new File(place.toURI());
      return filesIn(file.isDirectory() ? file : file.getParentFile());
    }
    try (ZipFile jar = new ZipFile(new File(new URI(place.getPath().substring(0, endOfJar))))) {
      return jar.stream().map(entry -> new File(entry.getName()).getName()).toList();
    }
  }

  private static List<String> filesIn(File folder) {
    return Stream.ofNullable(folder.list()).flatMap(Stream::of).toList();
  }
}

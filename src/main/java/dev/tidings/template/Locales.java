package dev.tidings.template;

import java.time.Month;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ResourceBundle.Control;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which translations can serve a reader. The JDK's order for resource bundles knows neither the
 * regions that share a script nor CLDR's parent locales, so those are added to it.
 */
final class Locales {
  private static final Control BUNDLES = Control.getControl(Control.FORMAT_DEFAULT);

  private static final Map<String, List<Locale>> KNOWN =
      Stream.of(Locale.getAvailableLocales())
          .filter(locale -> locale.getVariant().isEmpty())
          .collect(Collectors.groupingBy(Locale::getLanguage));

  /** As in CLDR, except that the British stands in for world English, which nobody names a file. */
  private static final Map<String, Parent> PARENTS =
      Map.of(
          "es", new Parent("es-419", Set.of("ES", "EA", "IC", "GQ", "PH")),
          "pt", new Parent("pt-PT", Set.of("BR")),
          "en",
              new Parent(
                  "en-GB", Set.of("US", "CA", "PH", "PR", "AS", "GU", "MH", "MP", "UM", "VI")));

  /** ISO 639 renamed these languages, and Java used the former codes until version 17. */
  private static final Map<String, String> OTHER_CODE =
      Map.of("he", "iw", "iw", "he", "id", "in", "in", "id", "yi", "ji", "ji", "yi");

  /** The parent of all of a language's regions but some. */
  private record Parent(String tag, Set<String> except) {}

  private Locales() {}

  /** Language, script and region alone, and well-formed: a Locale can hold any text at all. */
  static Locale plain(@Nullable Locale locale) {
    if (locale == null) {
      return Locale.ROOT;
    }
    String tag =
        String.join("-", locale.getLanguage(), locale.getScript(), locale.getCountry())
            .replaceAll("[-_]+", "-");
    Locale parsed = Locale.forLanguageTag(tag);
    return new Locale.Builder()
        .setLanguage(parsed.getLanguage())
        .setScript(parsed.getScript())
        .setRegion(parsed.getCountry())
        .build();
  }

  /**
   * How a file's name ends for this locale: as a resource bundle's, and then as people also write
   * it.
   */
  static List<String> endings(Locale locale) {
    String language = locale.getLanguage();
    if (language.isEmpty()) {
      return List.of("");
    }
    String rest = BUNDLES.toBundleName("", locale).substring(1 + language.length());
    return Stream.of(language, OTHER_CODE.getOrDefault(language, language))
        .flatMap(code -> Stream.of("_" + code + rest, "_" + code + rest.replace('_', '-')))
        .flatMap(ending -> Stream.of(ending, ending.toLowerCase(Locale.ROOT)))
        .distinct()
        .toList();
  }

  /**
   * The locales to try, nearest first, and the root last.
   *
   * @param base the locale of the files that have none in their names
   */
  static List<Locale> nearest(Locale reader, Locale base) {
    if (reader.getLanguage().isEmpty()) {
      return List.of(Locale.ROOT);
    }
    String script = scriptOf(reader);
    List<Locale> usual =
        usual(
            new Locale.Builder()
                .setLocale(reader)
                .setScript(script.isEmpty() ? reader.getScript() : script)
                .build());
    List<Locale> regions = regions(reader, script);
    List<Locale> order = new ArrayList<>();
    usual.stream().filter(it -> isSpecific(it) && scriptOf(it).equals(script)).forEach(order::add);
    order.addAll(parentOf(reader));
    if (!script.equals(scriptOf(Locale.forLanguageTag(reader.getLanguage())))) {
      order.addAll(regions);
    }
    usual.stream().filter(it -> !isSpecific(it) && !it.equals(Locale.ROOT)).forEach(order::add);
    if (!writeAlike(reader, base)) {
      order.addAll(regions);
    }
    // The reader's language in another script is still nearer than another language.
    order.addAll(usual);
    return order.stream().distinct().toList();
  }

  /** As for a resource bundle: {@code de_AT}, {@code de}, the root. */
  static List<Locale> usual(Locale locale) {
    return BUNDLES.getCandidateLocales("", locale);
  }

  static boolean writeAlike(Locale one, Locale other) {
    return one.getLanguage().equals(other.getLanguage()) && scriptOf(one).equals(scriptOf(other));
  }

  /** The language's regions that use this script: those with the reader's parent first. */
  private static List<Locale> regions(Locale reader, String script) {
    return known(reader)
        .filter(it -> !it.getCountry().isEmpty())
        .sorted(
            Comparator.comparing((Locale it) -> !parentOf(it).equals(parentOf(reader)))
                // The JDK also lists a language's main region with its script.
                .thenComparing(it -> it.getScript().isEmpty())
                .thenComparing(it -> !usual(withoutRegion(it)).contains(it))
                .thenComparing(Locale::toLanguageTag))
        .map(it -> new Locale.Builder().setLocale(it).setScript("").build())
        .filter(it -> scriptOf(it).equals(script))
        .toList();
  }

  private static List<Locale> parentOf(Locale locale) {
    Parent parent = PARENTS.get(locale.getLanguage());
    String region = locale.getCountry();
    return parent == null
            || region.isEmpty()
            || parent.except().contains(region)
            || known(locale).noneMatch(it -> it.getCountry().equals(region))
        ? List.of()
        : List.of(Locale.forLanguageTag(parent.tag()));
  }

  /**
   * The script that it names, or else the one that the JDK writes it in. None if it has no choice.
   */
  private static String scriptOf(Locale locale) {
    List<Locale> scripts =
        known(locale).filter(it -> !it.getScript().isEmpty() && it.getCountry().isEmpty()).toList();
    String named = usual(locale).get(0).getScript();
    return scripts.size() < 2
        ? ""
        : !named.isEmpty()
            ? named
            : scripts.stream()
                .filter(it -> sample(it).equals(sample(locale)))
                .map(Locale::getScript)
                .findFirst()
                .orElse("");
  }

  private static String sample(Locale locale) {
    return Month.MARCH.getDisplayName(TextStyle.FULL, locale);
  }

  private static Locale withoutRegion(Locale locale) {
    return new Locale.Builder().setLocale(locale).setRegion("").build();
  }

  private static boolean isSpecific(Locale locale) {
    return !locale.getCountry().isEmpty() || !locale.getScript().isEmpty();
  }

  private static Stream<Locale> known(Locale locale) {
    return KNOWN.getOrDefault(locale.getLanguage(), List.of()).stream();
  }
}

package dev.tidings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.service.routes.Routes;
import dev.tidings.spi.Setting;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What can be checked of the manual without a server. */
class ManualTest {
  /** Declared as settings only to be parsed like them. */
  private static final Set<String> NO_SETTINGS = Set.of("Name", "limit");

  static List<Path> pages() throws IOException {
    return Stream.concat(
            Stream.of(Path.of("README.md"), Path.of("CHANGELOG.md")), files("docs", ".md").stream())
        .toList();
  }

  /** The applications in {@code src/it} are compiled against the installed JAR. */
  @Test
  void everyParagraphOfEveryExampleIsInAnApplication() throws IOException {
    StringBuilder sources = new StringBuilder();
    for (Path source : files("src/it", ".java")) {
      sources.append(withoutLayout(Files.readString(source)));
    }
    List<String> paragraphs = new ArrayList<>();
    for (Path page : pages()) {
      matches("(?s)```java\n(.*?)```", Files.readString(page))
          .forEach(example -> paragraphs.addAll(List.of(example.split("\n\n", -1))));
    }

    assertThat(paragraphs)
        .isNotEmpty()
        .filteredOn(paragraph -> sources.indexOf(withoutLayout(paragraph)) < 0)
        .as("examples to add to src/it")
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsToAFileAndItsHeading(Path page) throws IOException {
    for (String link : matches("]\\((?!https?:)([^)]+)\\)", prose(page))) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      assertThat(target).as("%s in %s", link, page).exists();
      if (parts.length == 2) {
        assertThat(anchors(target)).as("%s in %s", link, page).contains(parts[1]);
      }
    }
  }

  @Test
  void theReadmeLinksToEveryPage() throws IOException {
    assertThat(prose(Path.of("README.md")))
        .contains(files("docs", ".md").stream().map(page -> "(" + page + ")").toList());
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyTableHasAHeadAndRowsOfItsWidth(Path page) throws IOException {
    for (String paragraph : prose(page).split("\n\n", -1)) {
      List<String> rows = paragraph.strip().lines().toList();
      if (rows.stream().anyMatch(row -> row.startsWith("|"))) {
        int width = cells(rows.get(0)).size();
        assertThat(rows).as("a table in %s", page).element(1).isEqualTo("|---".repeat(width) + "|");
        assertThat(rows).allSatisfy(row -> assertThat(cells(row)).as(row).hasSize(width));
      }
    }
  }

  @Test
  void theSettingsPageHasEverySettingWithItsDefault() throws Exception {
    List<List<String>> rows =
        prose(Path.of("docs/reference/settings.md"))
            .replace("`tidings.", "`")
            .lines()
            .filter(line -> line.startsWith("|"))
            .map(ManualTest::cells)
            .toList();

    assertThat(declaredSettings())
        .hasSizeGreaterThan(100)
        .filteredOn(setting -> !NO_SETTINGS.contains(setting.name()))
        .filteredOn(setting -> rows.stream().noneMatch(row -> describes(row, setting)))
        .map(setting -> setting.name() + "=" + setting.defaultText())
        .isEmpty();
  }

  @Test
  void openApiGivesEachRouteItsRole() throws IOException {
    String document = Files.readString(Path.of("src/main/webapp/META-INF/openapi.yaml"));

    assertThat(Routes.ALL)
        .isNotEmpty()
        .allSatisfy(
            route -> {
              String operation =
                  "(?s)\n  /api%s:.*?\n    %s:.*?description: ([^.]*)"
                      .formatted(
                          Pattern.quote(route.path()), route.method().toLowerCase(Locale.ROOT));
              assertThat(matches(operation, document))
                  .as("%s %s", route.method(), route.path())
                  .containsExactly(
                      "Needs tidings-"
                          + route.least().name().toLowerCase(Locale.ROOT)
                          + (route.forSenders() ? " or the send token" : ""));
            });
  }

  private static boolean describes(List<String> row, Setting<?> setting) {
    String text = setting.defaultText();
    return row.get(0).contains("`" + setting.name() + "`")
        && (text == null || row.get(2).contains("`" + text + "`"));
  }

  private static List<Setting<?>> declaredSettings() throws Exception {
    List<Setting<?>> settings = new ArrayList<>();
    for (Path source : files("src/main/java", ".java")) {
      if (Files.readString(source).contains("static final Setting<")) {
        String name = source.toString().replaceAll("^src.main.java.|\\.java$", "");
        for (Field field : Class.forName(name.replace('/', '.')).getDeclaredFields()) {
          if (field.getType() == Setting.class && Modifier.isStatic(field.getModifiers())) {
            field.setAccessible(true);
            settings.add((Setting<?>) field.get(null));
          }
        }
      }
    }
    return settings;
  }

  /** As GitHub makes them from the headings. */
  private static List<String> anchors(Path page) throws IOException {
    return matches("(?m)^#+ (.*)", prose(page)).stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static List<String> cells(String row) {
    return matches("\\|((?:\\\\\\||[^|])*+)(?=\\|)", row);
  }

  private static String prose(Path page) throws IOException {
    return Files.readString(page).replaceAll("(?s)```.*?```", "");
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(it -> it.group(1)).toList();
  }

  private static String withoutLayout(String code) {
    return code.replaceAll("(?m)(^|\\s)//.*", "").replaceAll("\\s", "");
  }

  private static List<Path> files(String root, String ending) throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(root))) {
      return files.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }
}

package dev.tidings.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemplatesTest {
  @TempDir Path root;
  private Templates templates;

  private record Named(String name) {}

  private record Line(String title, BigDecimal price, List<String> notes) {}

  @SuppressWarnings("ArrayRecordComponent") // Only its type is read.
  private record Order(
      String name,
      boolean paid,
      String currency,
      List<? extends Line> lines,
      Line[] extras,
      Optional<Named> payee,
      Map<String, Object> more) {}

  @BeforeEach
  void useAFolder() {
    templates =
        new Templates(getClass().getClassLoader(), root.resolve("templates"), Locale.ENGLISH);
  }

  @Test
  void fillsWhatTheMessageLacksFromTheClassPath() {
    Templates packedOnly = new Templates(getClass().getClassLoader(), null, Locale.ENGLISH);
    Message filled = render(packedOnly, named("packed").build());

    assertThat(filled.subject()).isEqualTo("Signed, Ann");
    assertThat(filled.text()).isEqualTo("From the class path, Ann.");
    assertThat(filled.template()).isNull();
    assertThat(render(packedOnly, filled)).isSameAs(filled);
    assertThat(render(packedOnly, named("packed").subject("Own").build()).subject())
        .isEqualTo("Own");
  }

  @Test
  void anEmptyPartIsFilledToo() {
    Message filled = render(templates, named("packed").subject("").text("").build());

    assertThat(filled).isEqualTo(render(templates, named("packed").build()));
  }

  @Test
  void filesSavedOnWindowsGiveTheSameResult() throws IOException {
    write("t.subject", "\uFEFF{{> brand}}: signed\r\n");
    write("brand.subject", "\uFEFFBank\r\n");
    write("t.txt", "\uFEFFHello\r\n{{> brand}}\r\nBye\r\n");
    write("brand.txt", "\uFEFFBank\r\n");

    Message filled = render(templates, named("t").build());

    assertThat(filled.subject()).isEqualTo("Bank: signed");
    assertThat(filled.text()).isEqualTo("Hello\nBank\nBye");
  }

  @Test
  void newEditedAndDeletedFilesCountAtOnce() throws IOException {
    assertThat(text(named("packed"))).startsWith("From the class path");
    Path file = write("packed.txt", "one");
    assertThat(text(named("packed"))).isEqualTo("one");

    FileTime sameTick = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(write("packed.txt", "two"), sameTick);
    assertThat(text(named("packed"))).isEqualTo("two");

    Files.delete(file);
    assertThat(text(named("packed"))).startsWith("From the class path");
  }

  @Test
  void editedPartialCountsAtOnce() throws IOException {
    Files.setLastModifiedTime(write("t.txt", "{{> shared/foot}}"), FileTime.fromMillis(1000));
    Files.setLastModifiedTime(write("shared/foot.txt", "Bye"), FileTime.fromMillis(1000));
    assertThat(text(named("t"))).isEqualTo("Bye");
    write("shared/foot.txt", "Bye, {{name}}");
    assertThat(text(named("t"))).isEqualTo("Bye, Ann");
  }

  @ParameterizedTest
  @CsvSource({"de-AT, Servus", "de-CH, Hallo", "DE, Hallo", "fr, Hello", "zh-TW, 您好"})
  void takesTheNearestTranslation(String locale, String expected) throws IOException {
    write("t.txt", "Hello");
    write("t_de.txt", "\uFEFFHallo\r\n");
    write("t_de_AT.txt", "Servus");
    write("t_zh_Hant.txt", "您好");
    assertThat(text(named("t").locale(Locale.forLanguageTag(locale)))).isEqualTo(expected);
  }

  @Test
  void textAndHtmlAreNeverInDifferentLanguages() throws IOException {
    write("t.html", "Hello");
    write("t_de.txt", "Hallo");
    assertThat(render(templates, named("t").locale(Locale.GERMAN).build()).html()).isNull();
  }

  @Test
  void randomValuesStayTextInHtmlAndAreUnchangedInText() throws IOException {
    write("t.html", "{{v}}");
    write("t.txt", "{{v}}");
    String[] pieces = {"<", ">", "\"", "'", "&", "{{name}}", "a", "😀"};
    Random random = new Random(1);
    for (int i = 0; i < 100; i++) {
      String value = String.join("", random.ints(8, 0, 8).mapToObj(n -> pieces[n]).toList());
      Message filled = render(templates, named("t").data("v", value).build());
      assertThat(filled.text()).isEqualTo(value);
      assertThat(filled.html()).doesNotContain("Ann").doesNotContainPattern("[<>\"']|&(?!#?\\w+;)");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{{#items}}{{n}}{{name}}{{^-last}},{{/-last}}{{/items}} | 1Ann,2Ann",
        "{{items.1.n}} {{price}} | 2 1200",
        "{{#absent}}a{{/absent}}{{^absent}}b{{/absent}}{{^nothing}}c{{/nothing}} | bc",
        "{{#holes}}{{#.}}{{.}}{{/.}}{{/holes}} | x",
        "?q={{query.urlencoded}} | ?q=a%20%26b"
      })
  void readsListsMapsAndNumbers(String source, String expected) throws IOException {
    write("t.txt", source);
    assertThat(text(withData())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{{nmae}} | no value 'nmae'",
        "{{nothing}} | no value 'nothing'",
        "{{absent.city}} | no value 'absent'",
        "{{nothing.city}} | no value 'nothing.city'",
        "{{name.class}} | no value 'name.class'",
        "{{items}} | prints a list",
        "{{#items}} | malformed",
        "{{/items}} | malformed",
        "{{}} | malformed",
        "{{> absent}} | includes absent.txt",
        "{{> ../outside}} | not a template name",
        "{{> t}} | includes itself"
      })
  void faultIsRefusedByNameAndWithoutTheData(String source, String error) throws IOException {
    write("t.txt", source);
    assertRefused(withData(), error);
  }

  @ParameterizedTest
  @ValueSource(strings = {"../outside", "a/../../outside", "/outside", "..\\outside", "", "C:x"})
  void nameCannotLeaveTheFolder(String name) throws IOException {
    write("../outside.txt", "private");
    assertRefused(named(name), "not a template name");
  }

  @Test
  void localeCannotLeaveTheFolder() throws IOException {
    write("t_/keep.txt", "");
    write("../outside.txt", "private");
    assertRefused(named("t").locale(new Locale("/../../outside")), "there is no");
  }

  @Test
  void missingTemplateIsRefusedWithTheNamesThatWereTried() {
    assertRefused(named("absent").locale(Locale.GERMANY), "absent_de_DE or absent_de or absent");
    assertRefused(named("absent"), "In an EAR");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", " \r\n\t", "\r", "\n\n", "\u2028", "\u0085", "\0"})
  void subjectComesOutOnOneLine(String gap) {
    Message message = named("packed").data("name", "A" + gap + "Bcc: b@x.test" + gap).build();

    assertThat(render(templates, message).subject()).isEqualTo("Signed, A Bcc: b@x.test");
  }

  @Test
  void linkKeepsItsQueryReadable() throws IOException {
    write("t.html", "<a href=\"{{url}}\">");

    assertThat(render(templates, named("t").data("url", "/p?a=1&b=2").build()).html())
        .isEqualTo("<a href=\"/p?a=1&amp;b=2\">");
  }

  @ParameterizedTest
  @CsvSource({
    "he, iw",
    "iw, he",
    "he-IL, iw_IL",
    "id, in",
    "yi, ji",
    "pt-BR, pt-BR",
    "pt-BR, pt_br",
    "pt-BR, pt-br",
    "zh-TW, zh-Hant",
    "nb-NO, no"
  })
  void findsATranslationHoweverItsLocaleIsSpelt(String locale, String suffix) throws IOException {
    write("t.txt", "default");
    write("t_pt.txt", "further off");
    write("t_" + suffix + ".txt", "found");

    assertThat(text(named("t").locale(Locale.forLanguageTag(locale)))).isEqualTo("found");
  }

  @ParameterizedTest
  @ValueSource(strings = {"t.txt", "t.html", "t.subject"})
  void emptyFileIsRefused(String file) throws IOException {
    write("t.txt", "Hello");
    for (String content : List.of("", "\uFEFF \r\n")) {
      write(file, content);
      assertRefused(named("t"), file + " is empty");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"{{! to do }}", "{{> empty}}", "{{#absent}}x{{/absent}}\n\n"})
  void bodyThatComesOutBlankIsRefusedUnlessSomethingElseIsSent(String source) throws IOException {
    write("t.subject", "Hello");
    write("t.txt", source);
    write("empty.txt", "");

    assertRefused(named("t"), "comes out blank");
    assertThat(text(named("t").attach("a.pdf", "application/pdf", new byte[1]))).isBlank();
  }

  @Test
  void dottedNameIsAlwaysAPathFromTheNearestFirstStep() throws IOException {
    Message.Builder message =
        named("t")
            .data("a.b", "c")
            .data("a", Map.of("b", "d"))
            .data("x.y", "z")
            .data("inner", Map.of("a", Map.of()));

    write("t.txt", "{{a.b}}{{^x.y}} none{{/x.y}}{{#inner}}{{^a.b}} hidden{{/a.b}}{{/inner}}");

    assertThat(text(message)).isEqualTo("d none hidden");
  }

  @Test
  void setDelimiterTagsMayBePadded() throws IOException {
    write("t.txt", "{{= <%   %> =}}<% name %> {{name}} <%=\t[ ] =%>[name] [> p]");
    write("p.txt", "{{=  @ @  =}}@name@");

    assertThat(text(named("t"))).isEqualTo("Ann {{name}} Ann Ann");
  }

  @Test
  void templateExistsIfEveryReaderCanBeServed() throws IOException {
    write("html.html", "Hello");
    write("german_de.txt", "Hallo");

    assertThat(List.of("packed", "html")).allMatch(templates::exists);
    assertThat(List.of("absent", "german")).noneMatch(templates::exists);
    assertThatThrownBy(() -> templates.check("german", Named.class))
        .hasMessageContaining("there is no");
  }

  @ParameterizedTest
  @CsvSource({
    "t.subject, {{nmae}}",
    "t_ru.html, {{{nmae.first}}}",
    "t_pt-BR.txt, {{#nmae}}x{{/nmae}}",
    "t_iw.txt, {{^name}}{{nmae}}{{/name}}",
    "t_zh_Hant.txt, {{> wrong}}",
    "t_de_AT.subject, {{name | money nmae}}"
  })
  void checkNamesTheFileAndTheTagThatTheDataLacks(String file, String source) throws IOException {
    write("t.txt", "{{name}}");
    write("wrong.txt", "{{nmae | date}}");
    write(file, source);

    assertThatThrownBy(() -> templates.check("t", Named.class))
        .isInstanceOf(InvalidMessageException.class)
        .hasMessageContainingAll(file, "no 'nmae'", "the nearest is name");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{{#lines}}{{title}} {{name.urlencoded}} {{price | money currency}}{{^-last}},{{/-last}}{{-index}}{{/lines}}",
        "{{#lines}}{{#notes}}{{.}} {{title}}{{/notes}}{{#paid}}{{title}}{{/paid}}{{#payee}}{{title}}{{/payee}}{{/lines}}",
        "{{#extras}}{{title}}{{/extras}} {{lines.0.price | money currency}} {{payee.name}}",
        "{{#more}}{{anything.at.all}}{{/more}} {{more.key}}"
      })
  void checkTakesWhatTheRecordCanFill(String source) throws IOException {
    write("t.txt", source);

    assertThatCode(() -> templates.check("t", Order.class)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource({
    "{{#lines}}{{titel}}{{/lines}}, the nearest is title",
    "{{#extras}}{{#notes}}{{titel}}{{/notes}}{{/extras}}, the nearest is title",
    "{{#lines}}{{#-first}}{{titel}}{{/-first}}{{/lines}}, no 'titel'",
    "{{#lines}}{{^-last}}{{titel}}{{/-last}}{{/lines}}, no 'titel'",
    "{{#lines}}{{price | money curency}}{{/lines}}, the nearest is currency",
    "{{#lines}}{{/lines}}{{title}}, no 'title'",
    "{{^lines}}{{title}}{{/lines}}, no 'title'",
    "{{#paid}}{{nmae}}{{/paid}}, the nearest is name",
    "{{#name}}{{#piad}}x{{/piad}}{{/name}}, no 'piad'",
    "{{#payee}}{{nmae}}{{/payee}}, the nearest is name",
    "{{payee.nmae}}, the nearest is name"
  })
  void checkFindsAWrongTagAtAnyDepth(String source, String error) throws IOException {
    write("t.txt", source);

    assertThatThrownBy(() -> templates.check("t", Order.class))
        .hasMessageContainingAll("t.txt", error);
  }

  @ParameterizedTest
  @CsvSource({
    "zh-HK, zh zh_TW, zh_TW",
    "zh-MO, zh zh_HK, zh_HK",
    "zh-TW, zh zh_HK, zh_HK",
    "zh-HK, zh zh_TW zh_HK, zh_HK",
    "zh-Hant, zh zh_TW, zh_TW",
    "zh-Hans-HK, zh zh_HK zh_TW, zh",
    "zh-SG, zh_CN zh_TW, zh_CN",
    "zh, zh_Hans zh_Hant, zh_Hans",
    "zh, zh_CN zh_TW, zh_CN",
    "zh-TW, zh, zh",
    "sr-RS, sr_Cyrl sr_Latn, sr_Cyrl",
    "sr-Latn-RS, sr sr_Latn, sr_Latn",
    "es-MX, es es_419, es_419",
    "es-ES, es es_419, es",
    "es-AR, es_ES es_MX, es_MX",
    "pt-AO, pt pt_PT, pt_PT",
    "pt-BR, pt pt_PT, pt",
    "pt, pt_BR, pt_BR",
    "de-CH, de_AT de_DE, de_DE",
    "de-Latn-AT, de de_AT, de_AT",
    "en-AU, en_GB, en_GB",
    "en-US, en_GB, default",
    "nn-NO, no, no",
    "nl, de, default"
  })
  void matchesALocaleByScriptAndParent(String locale, String files, String expected)
      throws IOException {
    write("t.txt", "default");
    for (String suffix : files.split(" ", -1)) {
      write("t_" + suffix + ".txt", suffix);
    }

    assertThat(text(named("t").locale(Locale.forLanguageTag(locale)))).isEqualTo(expected);
  }

  @Test
  void aNewTranslationCountsAtOnceInAFolderThatWasLongUnchanged() throws IOException {
    Path file = Files.setLastModifiedTime(write("t.txt", "Hello"), FileTime.fromMillis(1000));
    Files.setLastModifiedTime(file.getParent(), FileTime.fromMillis(1000));
    assertThat(text(named("t").locale(Locale.GERMAN))).isEqualTo("Hello");

    write("t_de.txt", "Hallo");

    assertThat(text(named("t").locale(Locale.GERMAN))).isEqualTo("Hallo");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "a{{#\u200Fname}}x{{/\u200Fname}}; U+200F", "a{{\u200E#name}}x{{/name}}; U+200E",
            "a{\u200F{name}}; U+200F",
        "a{{^na\u00ADme}}x{{/na\u00ADme}}; U+00AD", "a{{name\u200B}}; U+200B",
            "a{{name\u200D}}; U+200D",
        "{{=[ ]=}}a[#name\u2069]x[/name\u2069]; U+2069", "a\033b; U+001B",
            "Hello {{name}, bye; {{name is not closed",
        "{{name} and {{name}}; {{name is not closed"
      })
  void whatCannotBeSeenOrIsNotClosedIsRefusedByName(String source, String error)
      throws IOException {
    write("t.txt", source);

    assertRefused(named("t"), error);
  }

  @Test
  void aFileInUtf16WithNoMarkIsRefused() throws IOException {
    Files.writeString(write("t.txt", ""), "Hello {{name}}", StandardCharsets.UTF_16LE);

    assertRefused(named("t"), "t.txt holds the control character U+0000");
  }

  @Test
  void marksInTextJoinersInNamesAndNoBreakSpacesAroundNamesAreFine() throws IOException {
    String persian = "\u0646\u0627\u0645\u200C\u0647\u0627";
    write("t.txt", "\u200F{{#name\u00A0}}{{" + persian + "}}{{/name\u00A0}}\u200F\rb");

    assertThat(text(named("t").data(persian, "a"))).isEqualTo("\u200Fa\u200F\nb");
  }

  @Test
  void fileInAnotherEncodingIsRefused() throws IOException {
    Files.write(write("t.txt", ""), new byte[] {'G', 'r', (byte) 0xFC, 'n'});
    assertRefused(named("t"), "t.txt is not in UTF-8");
  }

  @Test
  void sizeAndLoopsAreLimited() throws IOException {
    List<Integer> items = Collections.nCopies(2000, 1);
    write("big.txt", "x".repeat(2 * 1024 * 1024 + 1));
    write("wide.txt", "{{#i}}" + "x".repeat(10_000) + "{{/i}}");
    write("loops.txt", "{{#i}}{{#i}}{{#i}}{{/i}}{{/i}}{{/i}}");

    assertRefused(named("big"), "2 MiB");
    assertRefused(named("wide").data("i", items), "gives over");
    assertRefused(named("loops").data("i", items), "loops over");
    write("tags.txt", "{{#i}}" + "{{e}}".repeat(10_000) + "{{/i}}");
    assertRefused(named("tags").data("i", items).data("e", ""), "loops over");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void checkFindsATranslationInABareJarAndAsksForEachLocaleOnlyWhereItCannotList(boolean listable)
      throws IOException {
    Path jar = root.resolve("my texts.jar");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (String name : List.of("t", "t_up", "t_pt-br")) {
        zip.putNextEntry(new ZipEntry("tidings/templates/" + name + ".txt"));
        zip.write((name.equals("t") ? "{{name}}" : "{{nmae}}").getBytes(StandardCharsets.UTF_8));
      }
    }
    List<String> asked = new ArrayList<>();
    URL virtual = new URL("jrt:/java.base/");
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {jar.toUri().toURL()}, null) {
          @Override
          public URL getResource(String name) {
            asked.add(name);
            return super.getResource(name);
          }

          @Override
          public Stream<URL> resources(String name) {
            return listable ? super.resources(name) : Stream.of(virtual);
          }
        }) {
      assertThatThrownBy(() -> new Templates(loader, null, Locale.ENGLISH).check("t", Named.class))
          .hasMessageContaining("t_pt-br.txt");
    }
    if (listable) {
      assertThat(asked).allMatch(name -> name.matches(".*/t(_pt.*|\\.\\w+)"));
    }
  }

  private static Message.Builder named(String template) {
    return Message.to("ann@example.org").template(template).data("name", "Ann");
  }

  private static Message.Builder withData() {
    return named("t")
        .data("items", List.of(Map.of("n", 1), Map.of("n", 2)))
        .data("holes", Arrays.asList(null, "x"))
        .data("price", new BigDecimal("1.2E3"))
        .data("query", "a &b")
        .data("nothing", null);
  }

  private String text(Message.Builder message) {
    return render(templates, message.build()).text();
  }

  private void assertRefused(Message.Builder message, String error) {
    assertThatThrownBy(() -> text(message))
        .isInstanceOf(InvalidMessageException.class)
        .hasMessageContaining(error)
        .hasMessageNotContaining("Ann");
  }

  private Path write(String file, String text) throws IOException {
    Path path = root.resolve("templates").resolve(file).normalize();
    Files.createDirectories(path.getParent());
    return Files.writeString(path, text);
  }

  static Message render(Templates templates, Message message) {
    return templates.render(message, ZoneId.systemDefault(), false, length -> {});
  }
}

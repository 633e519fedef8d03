package dev.tidings.template;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The rules of Mustache's specification on names and contexts, for which we stand in for JMustache.
 */
class MustacheRulesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{{#order}}{{id}} {{bank}}{{/order}} | 7 Acme",
        "{{#order}}{{#payee}}{{bank}} {{id}}{{/payee}} {{bank}}{{/order}} | Inner 7 Acme",
        "{{#order.payee}}{{bank}}{{/order.payee}} {{order.payee.bank}} | Inner Inner",
        "{{^order.bank}}not from outside{{/order.bank}} | not from outside",
        "{{^order.absent.id}}a{{/order.absent.id}}{{^absent.id}}b{{/absent.id}} | ab",
        "{{#order}}{{^note}}null hides the outer note{{/note}}{{/order}} | null hides the outer note",
        "{{#bank}}{{.}} {{bank}} {{note}}{{/bank}} | Acme Acme outer",
        "{{#zero}}{{.}}{{/zero}}{{#empty}}map{{/empty}}{{#none}}list{{/none}} | 0map",
        "{{#yes}}{{bank}}{{/yes}}{{#no}}x{{/no}}{{^no}} {{yes}}{{/no}} | Acme true",
        "{{#rows}}({{#.}}{{.}}{{/.}}){{/rows}} | (12)(ab)",
        "{{#flags}}{{.}}{{#.}}!{{/.}}{{bank}}{{/flags}} | true!AcmefalseAcme",
        "{{#marks}}{{.}} {{{.}}} {{&.}}{{/marks}} | &lt;&amp;&quot;&gt; <&\"> <&\">",
        "{{ bank }} {{{ bank }}} {{& bank }} {{# order }}{{ id }}{{/ order }} | Acme Acme Acme 7",
        "a{{! {{bank} is not read }}b {{tag}} | ab {{bank}}",
        "{{#order}}{{> part}}{{/order}} | [7]",
        "{{=[ ]=}}[#order][> part][/order] [bank] | [7] Acme",
        "{{<frame}}{{$body}}{{bank}}{{/body}}{{/frame}} | (Acme)"
      })
  void rendersAsTheSpecificationHasIt(String source, String expected) throws IOException {
    Files.writeString(folder.resolve("t.html"), source);
    Files.writeString(folder.resolve("part.html"), "[{{id}}]");
    Files.writeString(folder.resolve("frame.html"), "({{$body}}default{{/body}})");
    Map<String, Object> order = new HashMap<>(Map.of("id", 7, "payee", Map.of("bank", "Inner")));
    order.put("note", null);
    Message message =
        Message.to("ann@example.org")
            .template("t")
            .data(Map.of("bank", "Acme", "note", "outer", "order", order, "tag", "{{bank}}"))
            .data(Map.of("zero", 0, "empty", Map.of(), "none", List.of(), "yes", true, "no", false))
            .data("rows", List.of(List.of(1, 2), List.of("a", "b")))
            .data("flags", List.of(true, false))
            .data("marks", List.of("<&\">"))
            .build();

    assertThat(
            TemplatesTest.render(
                    new Templates(getClass().getClassLoader(), folder, Locale.ENGLISH), message)
                .html())
        .isEqualTo(expected);
  }
}

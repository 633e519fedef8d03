package dev.tidings.template;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.template.TemplateFiles.Source;
import java.lang.reflect.Type;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One template in one locale, compiled. */
record Translation(
    TemplateFiles files,
    @Nullable TemplatePart subject,
    @Nullable TemplatePart text,
    @Nullable TemplatePart html) {

  static Translation load(String name, TemplateFiles files) {
    TemplatePart subject = compile(files.nearest(name, TemplateFiles.SUBJECT), files);
    // Both bodies come from one locale, or a mail client could prefer HTML in another language.
    for (Locale locale : files.locales()) {
      TemplatePart text = compile(files.read(name, locale, TemplateFiles.TEXT), files);
      TemplatePart html = compile(files.read(name, locale, TemplateFiles.HTML), files);
      if (text != null || html != null) {
        return new Translation(files, subject, text, html);
      }
    }
    if (subject == null) {
      throw new InvalidMessageException(
          "there is no .txt, .html or .subject file named %s in the template folder, or under %s on the class path. In an EAR, that must be in the EJB JAR: Tidings cannot see into a WAR"
              .formatted(String.join(" or ", files.usualNames(name)), TemplateFiles.CLASS_PATH));
    }
    return new Translation(files, subject, null, null);
  }

  void check(Type data) {
    Stream.of(subject, text, html).filter(Objects::nonNull).forEach(part -> part.check(data));
  }

  Message fill(Message message, ZoneId zone, boolean sms, IntConsumer writing) {
    Message.Builder filled = message.toBuilder().template(null);
    if (subject != null && isMissing(message.subject())) {
      filled.subject(onOneLine(subject.render(message.data(), zone, sms, writing)));
    }
    if (text != null && isMissing(message.text())) {
      filled.text(text.render(message.data(), zone, sms, writing));
    }
    if (html != null && isMissing(message.html())) {
      filled.html(html.render(message.data(), zone, sms, writing));
    }
    Message result = filled.build();
    if ((text != null || html != null) && isBlank(result)) {
      throw new InvalidMessageException("its body comes out blank");
    }
    return result;
  }

  private static boolean isBlank(Message message) {
    return Stream.of(message.text(), message.html())
            .allMatch(body -> body == null || body.isBlank())
        && message.attachments().isEmpty()
        && message.payload().isEmpty();
  }

  private static String onOneLine(String text) {
    return Stream.of(text.split("[\\p{Cc}\\v]"))
        .map(String::strip)
        .filter(line -> !line.isEmpty())
        .collect(Collectors.joining(" "));
  }

  /** Forms and generated clients send an empty text for what was left out. */
  private static boolean isMissing(@Nullable String part) {
    return part == null || part.isEmpty();
  }

  private static @Nullable TemplatePart compile(@Nullable Source source, TemplateFiles files) {
    return source == null ? null : new TemplatePart(source, files);
  }
}

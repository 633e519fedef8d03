package dev.tidings.template;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.template.TemplateFiles.Source;
import dev.tidings.text.Spelling;
import java.io.Reader;
import java.io.StringReader;
import java.io.Writer;
import java.lang.reflect.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A template's subject, text or HTML, with all of its partials loaded. Thread-safe. */
final class TemplatePart {
  private static final Mustache.Escaper HTML_ESCAPES =
      Escapers.simple(
          new String[][] {
            {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}
          });

  private static final Pattern IN_BRACES = Pattern.compile("\\{(\\p{Cf}*+)\\{(?!!)([^{}\\n]*+)");

  /** JMustache prints such a tag as it stands. */
  private static final Pattern UNCLOSED = Pattern.compile("\\{\\{[\\h#^/>&]*+\\w[\\w.-]{0,40}");

  private final String file;
  private final Template template;
  private final Audience audience;

  /** The template's own file and its partials, while they are compiled. */
  private final List<Source> sources = new ArrayList<>();

  TemplatePart(Source source, TemplateFiles files) {
    file = source.file();
    if (source.text().isBlank()) {
      throw new InvalidMessageException(file + " is empty");
    }
    String extension = file.substring(file.lastIndexOf('.'));
    Mustache.Compiler compiler =
        Mustache.compiler()
            .withEscaper(extension.equals(TemplateFiles.HTML) ? HTML_ESCAPES : Escapers.NONE)
            .withCollector(new TemplateData.Lookup())
            .withFormatter(TemplateData::print)
            .withLoader(name -> partial(name, extension, files));
    try {
      template = compiler.compile(withoutFinalLineBreak(take(source)));
      template.visit(new Expansion());
    } catch (MustacheException e) {
      throw malformed(String.valueOf(e.getMessage()));
    } catch (IndexOutOfBoundsException e) {
      throw malformed("a tag is empty");
    }
    // A file for all readers may be only a frame around translated partials.
    audience =
        files.audienceOf(
            sources.stream()
                .map(Source::locale)
                .filter(it -> !it.equals(Locale.ROOT))
                .findFirst()
                .orElse(Locale.ROOT));
    sources.clear();
  }

  /** Refuses a tag that no data of this type could fill. */
  void check(Type data) {
    execute(DataShape.of(data, false), Writer.nullWriter());
    execute(DataShape.of(data, true), Writer.nullWriter());
  }

  String render(Map<String, @Nullable Object> data, ZoneId zone, boolean sms, IntConsumer writing) {
    Output output = new Output(writing);
    execute(TemplateData.of(data, audience.at(zone, sms)), output);
    return output.text.toString();
  }

  private void execute(Object data, Writer output) {
    try {
      template.execute(data, output);
    } catch (MustacheException.Context e) {
      if (e.getCause() instanceof InvalidMessageException refusal) {
        throw inThisFile(refusal);
      }
      throw new InvalidMessageException(
          "data has no value '%s' for line %s of %s or of a partial in it"
              .formatted(
                  Spelling.oneLine(Spelling.trim(e.key.split("\\|", 2)[0]), 200), e.lineNo, file));
    } catch (InvalidMessageException.TooLarge e) {
      throw e;
    } catch (InvalidMessageException e) {
      throw new InvalidMessageException(file + " " + e.getMessage());
    }
  }

  /** The text to compile. An invisible character before a # would hide a section from JMustache. */
  private String take(Source source) {
    sources.add(source);
    try {
      IN_BRACES
          .matcher(source.text())
          .results()
          .forEach(tag -> Tag.requireVisible(tag.group(1) + tag.group(2)));
    } catch (InvalidMessageException e) {
      throw new InvalidMessageException(source.file() + " " + e.getMessage());
    }
    return Delimiters.unpadded(source.text());
  }

  private Reader partial(String name, String extension, TemplateFiles files) {
    Source source = files.nearest(name, extension);
    if (source == null) {
      throw new InvalidMessageException(
          file + " includes " + name + extension + ", which does not exist");
    }
    String text = take(source);
    // In a body, that line break ends the line on which the partial's tag stands alone.
    return new StringReader(
        extension.equals(TemplateFiles.SUBJECT) ? withoutFinalLineBreak(text) : text);
  }

  private InvalidMessageException inThisFile(InvalidMessageException refusal) {
    return new InvalidMessageException(file + ", or a partial in it, " + refusal.getMessage());
  }

  private InvalidMessageException malformed(String fault) {
    return new InvalidMessageException(
        file + ", or a partial in it, is malformed: " + Spelling.oneLine(fault, 200));
  }

  /** Editors end a file with one, and in an SMS it would count. */
  private static String withoutFinalLineBreak(String text) {
    return text.replaceFirst("\\n\\z", "");
  }

  /** Loads every partial now, which JMustache would do on first use and without any limit. */
  private final class Expansion implements Mustache.Visitor {
    private static final int MAX_TAGS = 1000;

    private int tags;

    @Override
    public void visitText(String text) {
      Matcher unclosed = UNCLOSED.matcher(text);
      if (unclosed.find() && sources.stream().noneMatch(it -> it.text().contains("{{="))) {
        throw malformed(unclosed.group() + " is not closed by }}");
      }
    }

    @Override
    public void visitVariable(String tag) {
      try {
        Tag.parse(tag);
      } catch (InvalidMessageException e) {
        throw inThisFile(e);
      }
    }

    @Override
    public boolean visitSection(String tag) {
      visitVariable(tag);
      return enter();
    }

    @Override
    public boolean visitInvertedSection(String tag) {
      return visitSection(tag);
    }

    @Override
    public boolean visitInclude(String name) {
      return enter();
    }

    @Override
    public boolean visitParent(String name) {
      return enter();
    }

    @Override
    public boolean visitBlock(String name) {
      return enter();
    }

    private boolean enter() {
      if (++tags > MAX_TAGS) {
        throw new InvalidMessageException(
            "%s has a partial that includes itself, or over %s sections and partials"
                .formatted(file, MAX_TAGS));
      }
      return true;
    }
  }

  private static final class Output extends Writer {
    private final StringBuilder text = new StringBuilder();
    private final IntConsumer writing;

    Output(IntConsumer writing) {
      this.writing = writing;
    }

    @Override
    public void write(char[] chars, int offset, int length) {
      write(new String(chars, offset, length), 0, length);
    }

    @Override
    public void write(String chars, int offset, int length) {
      if (text.length() + length > Message.MAX_SIZE) {
        throw new InvalidMessageException("gives over " + Message.MAX_SIZE + " bytes");
      }
      writing.accept(length);
      text.append(chars.substring(offset, offset + length));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}

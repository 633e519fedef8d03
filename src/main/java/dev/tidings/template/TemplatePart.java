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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A template's subject, text or HTML, with all of its partials loaded. Thread-safe. */
final class TemplatePart {
  private static final Mustache.Escaper HTML_ESCAPES =
      Escapers.simple(
          new String[][] {
            {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}
          });

  private final String file;
  private final Template template;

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
      template = compiler.compile(Delimiters.unpadded(withoutFinalLineBreak(source.text())));
      template.visit(new Expansion());
    } catch (MustacheException e) {
      throw malformed(String.valueOf(e.getMessage()));
    } catch (IndexOutOfBoundsException e) {
      throw malformed("a tag is empty");
    }
  }

  /** Refuses a tag outside any section that starts with none of these names. */
  void check(Set<String> names) {
    template.visit(new NameCheck(names));
  }

  String render(Map<String, @Nullable Object> data, LocaleAndZone reader) {
    Output output = new Output();
    try {
      template.execute(TemplateData.of(data, reader), output);
    } catch (MustacheException.Context e) {
      if (e.getCause() instanceof InvalidMessageException refusal) {
        throw inThisFile(refusal);
      }
      throw new InvalidMessageException(
          "data has no value '%s' for line %s of %s or of a partial in it"
              .formatted(Spelling.oneLine(e.key, 200), e.lineNo, file));
    } catch (InvalidMessageException e) {
      throw new InvalidMessageException(file + " " + e.getMessage());
    }
    return output.text.toString();
  }

  private Reader partial(String name, String extension, TemplateFiles files) {
    Source source = files.nearest(name, extension);
    if (source == null) {
      throw new InvalidMessageException(
          file + " includes " + name + extension + ", which does not exist");
    }
    String text = Delimiters.unpadded(source.text());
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
  private final class Expansion extends TagVisitor {
    private static final int MAX_TAGS = 1000;

    private int tags;

    @Override
    void reads(String tag) {
      try {
        Tag.parse(tag);
      } catch (InvalidMessageException e) {
        throw inThisFile(e);
      }
    }

    @Override
    boolean enters(boolean newContext) {
      if (++tags > MAX_TAGS) {
        throw new InvalidMessageException(
            "%s has a partial that includes itself, or over %s sections and partials"
                .formatted(file, MAX_TAGS));
      }
      return true;
    }
  }

  private final class NameCheck extends TagVisitor {
    private final Set<String> names;

    NameCheck(Set<String> names) {
      this.names = new TreeSet<>(names);
    }

    @Override
    void reads(String text) {
      Tag tag = Tag.parse(text);
      require(tag.path(), text);
      // A currency may stand beside a nested amount, where the top-level names say nothing of it.
      if (tag.format() != null && tag.path().size() == 1) {
        require(tag.format().reads(), text);
      }
    }

    private void require(List<String> path, String tag) {
      if (!path.isEmpty() && !names.contains(path.get(0))) {
        String name = Spelling.oneLine(path.get(0), 200);
        throw inThisFile(
            Tag.refusal(
                tag, "but the data has no '%s'; %s".formatted(name, Spelling.hint(name, names))));
      }
    }

    @Override
    boolean enters(boolean newContext) {
      return !newContext;
    }
  }

  private static final class Output extends Writer {
    private final StringBuilder text = new StringBuilder();

    @Override
    public void write(char[] chars, int offset, int length) {
      if (text.length() + length > Message.MAX_SIZE) {
        throw new InvalidMessageException("gives over " + Message.MAX_SIZE + " bytes");
      }
      text.append(chars, offset, length);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}

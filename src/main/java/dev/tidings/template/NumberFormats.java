package dev.tidings.template;

import dev.tidings.InvalidMessageException;
import dev.tidings.text.Spelling;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.NumberFormat;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers, percentages and money, as the reader's locale writes them. */
final class NumberFormats {
  /** JSON clients often send an amount as text, to keep it out of floating point. */
  private static final Pattern NUMERIC = Pattern.compile("[-+]?\\d{1,100}(\\.\\d{1,100})?");

  private NumberFormats() {}

  static ValueFormat number(String decimals) {
    return withDecimals(decimals, NumberFormat::getNumberInstance, 0);
  }

  static ValueFormat percent(String decimals) {
    return withDecimals(decimals, NumberFormat::getPercentInstance, 2);
  }

  static ValueFormat money(String currency) {
    if (currency.isEmpty()) {
      // The reader's locale has a currency too, but the amount need not be in it.
      throw new InvalidMessageException(
          "which lacks a currency; add a code such as EUR, or the name of a value that holds one");
    }
    Cache formats = new Cache(NumberFormat::getCurrencyInstance);
    if (currency.matches("[A-Z]{3}")) {
      Currency fixed = currency(currency);
      return (value, reader, data) -> money(value, fixed, formats.get(reader.numbers(), fixed));
    }
    return new NamedCurrency(Tag.path(currency), formats);
  }

  private record NamedCurrency(List<String> reads, Cache formats) implements ValueFormat {
    @Override
    public String apply(
        Object value, Audience reader, Function<List<String>, @Nullable Object> data) {
      if (!(data.apply(reads) instanceof String code)) {
        throw new InvalidMessageException("whose currency is not in the data");
      }
      Currency named = currency(code);
      return money(value, named, formats.get(reader.numbers(), named));
    }
  }

  private static ValueFormat withDecimals(
      String decimals, Function<Locale, NumberFormat> maker, int shift) {
    if (!decimals.matches("\\d{0,2}")) {
      throw new InvalidMessageException("whose number of decimals is not from 0 to 99");
    }
    Cache formats = new Cache(maker);
    return (value, reader, data) -> {
      BigDecimal number = decimal(value);
      int digits = decimals.isEmpty() ? number.scale() - shift : Integer.parseInt(decimals);
      return write(number, formats.get(reader.numbers(), null), digits, shift);
    };
  }

  private static String money(Object value, Currency currency, NumberFormat format) {
    BigDecimal amount = decimal(value);
    // The format has the decimals of the locale's own currency: none, for euros in Japan.
    int digits = currency.getDefaultFractionDigits();
    return write(amount, format, digits < 0 ? amount.scale() : digits, 0);
  }

  /** Rounds first, since NumberFormat keeps the sign of what it has rounded to zero. */
  private static String write(BigDecimal number, NumberFormat format, int decimals, int shift) {
    int digits = Math.max(0, decimals);
    format.setMaximumFractionDigits(digits);
    format.setMinimumFractionDigits(digits);
    return format.format(number.setScale(digits + shift, RoundingMode.HALF_UP));
  }

  private static Currency currency(String code) {
    try {
      return Currency.getInstance(Spelling.trim(code).toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new InvalidMessageException("whose currency is not an ISO 4217 code such as EUR");
    }
  }

  private static BigDecimal decimal(Object value) {
    if (value instanceof BigDecimal number) {
      return number;
    }
    String text = Spelling.trim(value.toString());
    if (!NUMERIC.matcher(text).matches()) {
      throw new InvalidMessageException("whose value is not a number such as 1234.50");
    }
    return new BigDecimal(text);
  }

  /**
   * One tag's formats, since making one takes several times as long as using it. A tag is read in
   * one locale, so there are at most as many as currencies.
   */
  private record Cache(Function<Locale, NumberFormat> maker, Map<Key, NumberFormat> made) {
    private record Key(Locale locale, @Nullable Currency currency) {}

    Cache(Function<Locale, NumberFormat> maker) {
      this(maker, new ConcurrentHashMap<>());
    }

    /** A copy, which the caller may change. */
    NumberFormat get(Locale locale, @Nullable Currency currency) {
      return (NumberFormat) made.computeIfAbsent(new Key(locale, currency), this::make).clone();
    }

    private NumberFormat make(Key key) {
      NumberFormat format = maker.apply(key.locale());
      if (key.currency() != null) {
        format.setCurrency(key.currency());
      }
      return format;
    }
  }
}

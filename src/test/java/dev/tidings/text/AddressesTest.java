package dev.tidings.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressesTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          +1 (202) 555-0100                   | 12025550100                  | ***0100
          001 202.555.0100                    | 12025550100                  | ***0100
          tel:+49 (0)30 123456                | 4930123456                   | ***3456
          Ann Lee (Sales) <Ann@Example.org>   | ann@example.org              | a***@example.org
          'o'neil@example.org'                | o'neil@example.org           | o***@example.org
          "bob@example.org" <ann@example.org> | ann@example.org              | a***@example.org
          "Ann" <"ann lee"@example.org>       | "ann lee"@example.org        | "***@example.org
          https://u:p@example.org/Hook?k=1    | https://u:p@example.org/Hook?k=1 | https://example.org/***
          HTTP://[::1]:80                     | http://[::1]/                | http://[::1]/***
          https://Example.org:80/u?p={{p}}    | https://example.org:80/u?p={{p}} | https://example.org:80/***
          fcm:APA91bHun4MxP5egoKMwt2KZ        | fcm:apa91bhun4mxp5egokmwt2kz | ***t2kz
          Http@Example.org                    | http@example.org             | h***@example.org
          ann@example.org;                    | ann@example.org              | a***@example.org
          ann@example.org@relay               | ann@example.org              | a***@example.org
          @Handle                             | @handle                      | ***dle
          Nobody@                             | nobody@                      | ***dy@
          """)
  void anAddressHasOnePlainFormAndAMask(String typed, String plain, String mask) {
    assertThat(Addresses.normalise(typed)).isEqualTo(plain);
    assertThat(Addresses.mask(typed)).isEqualTo(mask);
  }

  @Test
  void aRecipientIsMaskedWhereACauseQuotesIt() {
    assertThat(Addresses.maskIn("550 <ANN@example.org> unknown", List.of("Ann <ann@example.org>")))
        .isEqualTo("550 <a***@example.org> unknown");
  }
}

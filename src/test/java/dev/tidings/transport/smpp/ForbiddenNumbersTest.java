package dev.tidings.transport.smpp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.InvalidMessageException;
import dev.tidings.Message;
import dev.tidings.spi.Delivery;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.Progress;
import dev.tidings.transport.common.TransportRig;
import dev.tidings.transport.http.HttpTransportFactory;
import dev.tidings.transport.httpclient.Receiver;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code Countries} and {@code PremiumNumbers}, on both SMS transports. */
class ForbiddenNumbersTest {
  @AutoClose private final Smsc smsc = new Smsc();
  @AutoClose private final Receiver gateway = new Receiver();

  @ParameterizedTest
  @CsvSource({
    "PremiumNumbers, '', +1 900 555 0100",
    "PremiumNumbers, '', +44 909 879 0000",
    "PremiumNumbers, '', +49 180 1234567",
    "PremiumNumbers, '', +881 6 123 45678",
    "PremiumNumbers, '', 00979 123 456 789",
    "Countries, 'DE, AT', +41 78 123 45 67",
    "Countries, US, +1 876 555 0100",
    "Countries, US, +1 416 555 0100",
    "Countries, US, +1 999 555 0100",
    "Countries, RU, +7 771 000 9998"
  })
  void aForbiddenNumberIsRefusedAndDoesNotGoIfItWasStoredEarlier(
      String setting, String value, String number) throws Exception {
    Message sms = Message.to(number).text("Code").build();
    try (TransportRig smpp = smsc.rig(setting, value);
        TransportRig http = http(setting, value)) {
      for (TransportRig rig : List.of(smpp, http)) {
        assertThatThrownBy(() -> rig.transport().prepare(sms))
            .isInstanceOf(InvalidMessageException.class)
            .hasMessageContaining(setting);
        Delivery stored =
            new Delivery("msg_1", sms, 1, null, Progress.NONE, Map.of(), null, "msg_1");
        assertThat(rig.transport().send(stored)).isInstanceOf(Outcome.Permanent.class);
      }
    }
    assertThat(smsc.submits).isEmpty();
    assertThat(gateway.calls()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "PremiumNumbers, true, +1 900 555 0100",
    "PremiumNumbers, true, +881 6 123 45678",
    "Countries, de; at, +43 664 123456",
    "Countries, US, +1 202 555 0100",
    "Countries, UK, +44 7700 900123"
  })
  void anAllowedNumberGoes(String setting, String value, String number) throws Exception {
    try (TransportRig smpp = smsc.rig(setting, value);
        TransportRig http = http(setting, value)) {
      for (TransportRig rig : List.of(smpp, http)) {
        assertThat(rig.send(Message.to(number).text("Code").build()))
            .isInstanceOf(Outcome.Delivered.class);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Germany", "DE, XX", "+49", ","})
  void aListThatNamesNoCountryFailsTheStart(String countries) {
    assertThatThrownBy(() -> http("Countries", countries))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContaining("two letters");
  }

  private TransportRig http(String setting, String value) {
    return new TransportRig(
        new HttpTransportFactory(),
        Map.of("Url", gateway.url() + "/?n={to}&t={text}", setting, value));
  }
}

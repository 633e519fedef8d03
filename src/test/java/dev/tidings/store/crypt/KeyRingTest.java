package dev.tidings.store.crypt;

import static dev.tidings.store.codec.AttemptLogForm.TRAIL;
import static dev.tidings.store.codec.EnvelopeForm.ENVELOPE;
import static dev.tidings.store.crypt.TestKeys.NEW;
import static dev.tidings.store.crypt.TestKeys.NEW_FINGERPRINT;
import static dev.tidings.store.crypt.TestKeys.OLD;
import static dev.tidings.store.crypt.TestKeys.OLD_FINGERPRINT;
import static dev.tidings.store.crypt.TestKeys.ring;
import static dev.tidings.store.sql.FormatOneContract.EVERY_PART;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.lifecycle.AttemptLog;
import dev.tidings.engine.lifecycle.Digests;
import dev.tidings.engine.store.Envelope;
import dev.tidings.engine.store.UnreadableMessageException;
import dev.tidings.store.Messages;
import dev.tidings.store.codec.EventForm;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeyRingTest {
  private static final Envelope CODE = Messages.envelopes(Messages.text("123456")).get(0);
  private static final HexFormat HEX = HexFormat.of();

  @Test
  void anyKeyDecryptsAndPlainFramesAreStillRead() {
    assertThat(List.of(ring(), ring(OLD), ring(NEW), ring(OLD, NEW), ring(OLD, OLD)))
        .map(writer -> ring(NEW, OLD).read(ENVELOPE, "a", writer.write(ENVELOPE, "a", EVERY_PART)))
        .containsOnly(EVERY_PART);
  }

  @Test
  void aValueIsBoundToItsIdAndItsKind() {
    KeyRing ring = ring(OLD);
    byte[] stored = ring.write(ENVELOPE, "a", CODE);

    assertThatThrownBy(() -> ring.read(ENVELOPE, "b", stored))
        .isInstanceOf(UnreadableMessageException.class);
    assertThatThrownBy(() -> ring.read(TRAIL, "a", stored))
        .isInstanceOf(UnreadableMessageException.class);
  }

  @Test
  void noDamageGoesUnnoticedOrPassesForAMissingKey() {
    KeyRing ring = ring(OLD);
    byte[] stored = ring.write(ENVELOPE, "a", CODE);

    for (int at = 0; at < stored.length; at++) {
      byte[] changed = stored.clone();
      changed[at] ^= (byte) (1 << at % 8);
      for (byte[] damaged : List.of(changed, Arrays.copyOf(stored, at))) {
        byte[] resealed = ring(NEW, OLD).reseal(ENVELOPE, "a", damaged);
        assertThatThrownBy(() -> ring.read(ENVELOPE, "a", damaged))
            .isInstanceOf(UnreadableMessageException.class);
        assertThatThrownBy(() -> ring(NEW).read(ENVELOPE, "a", resealed))
            .isInstanceOf(UnreadableMessageException.class);
      }
    }
    assertThat(ring.read(ENVELOPE, "a", stored)).isEqualTo(CODE);
  }

  @Test
  void aMissingKeyIsNamedAndIsNoDamage() {
    byte[] stored = ring(OLD).write(TRAIL, "a", AttemptLog.EMPTY);

    assertThatThrownBy(() -> ring(NEW).read(TRAIL, "a", stored))
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContainingAll("with key " + OLD_FINGERPRINT, "has only " + NEW_FINGERPRINT);
    assertThatThrownBy(() -> ring().read(TRAIL, "a", stored))
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContainingAll(OLD_FINGERPRINT, "tidings.EncryptionKey is not set");
  }

  @Test
  void aDataKeyEncryptsOnlySoManyValuesAndNoTwoAlike() {
    KeyRing ring = new KeyRing(List.of(OLD), 3);
    List<byte[]> stored = Stream.generate(() -> ring.write(ENVELOPE, "a", CODE)).limit(9).toList();

    assertThat(stored.stream().collect(Collectors.groupingBy(Header::of)).values())
        .map(List::size)
        .containsExactly(3, 3, 3);
    assertThat(stored).map(it -> HEX.formatHex(it)).doesNotHaveDuplicates();
    assertThat(stored).map(it -> ring(OLD).read(ENVELOPE, "a", it)).containsOnly(CODE);
  }

  /** Stores outlive releases. These values were made with another library. */
  @Test
  void theStoredFormsNeverChange() {
    byte[] plainKey = Digests.ofKey("shop", "mail", "k");

    assertThat(
            ring(OLD)
                .read(
                    TRAIL,
                    "a",
                    HEX.parseHex(
                        "e172cd6e8422c407fb000102030405060708090a0be9620b500c0d0e0f10111213141516175083411357b71aa1782617eb5f2137290734bde3ab65707d51cdde5c903205465c7b"))
                .cause())
        .isEqualTo("busy");
    assertThat(ring(OLD).digests("0123456789abcdef01234567"))
        .startsWith("7fee74a08e3d69bf3da25932");
    assertThat(HEX.formatHex(new KeyDigests(ring(OLD), "shop").stored(plainKey)))
        .isEqualTo("a396a9a8de803a7db4deebe412f6be887f51b6e54f2dd2ee6926a9f9aeb3c595");
    assertThat(List.of(ENVELOPE.name(), EventForm.EVENT.name()))
        .containsExactly("ENVELOPE", "EVENT");
  }
}

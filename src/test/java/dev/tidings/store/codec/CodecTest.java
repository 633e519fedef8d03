package dev.tidings.store.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.engine.store.Envelope;
import dev.tidings.engine.store.UnreadableMessageException;
import dev.tidings.store.RandomEnvelopes;
import dev.tidings.store.crypt.KeyRing;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class CodecTest {
  private final Random random = new Random(7);

  @Test
  void anyEnvelopeComesBackWithItsMapsInOrder() {
    for (int i = 0; i < 2000; i++) {
      Envelope envelope = RandomEnvelopes.next(random);
      Envelope decoded = read(write(envelope));

      assertThat(decoded).isEqualTo(envelope);
      assertThat(decoded.message().data()).hasToString(envelope.message().data().toString());
      assertThat(decoded.message().headers()).hasToString(envelope.message().headers().toString());
    }
  }

  @Test
  void aFlippedBitOrALostTailIsNoticed() {
    for (int i = 0; i < 1000; i++) {
      byte[] stored = write(RandomEnvelopes.next(random));
      assertUnreadable(Arrays.copyOf(stored, random.nextInt(stored.length)), "damaged");
      stored[random.nextInt(stored.length)] ^= (byte) (1 << random.nextInt(8));
      assertUnreadable(stored, "damaged");
    }
  }

  @Test
  void aFrameOfALaterVersionIsRefusedWhole() {
    CRC32C checksum = new CRC32C();
    checksum.update(3);
    byte[] versionThree = new byte[5];
    ByteBuffer.wrap(versionThree).put((byte) 3).putInt((int) checksum.getValue());

    assertUnreadable(versionThree, "version 3");
  }

  @Test
  void anUnknownFieldIsSkipped() {
    int textTag = 6;
    byte[] stored = frame(it -> it.field(99, "new").field(textTag, "known"));

    assertThat(read(stored).message().text()).isEqualTo("known");
  }

  @Test
  void aLengthBeyondTheFrameAllocatesNothing() {
    byte textTag = 6;
    assertUnreadable(frame(out -> out.group(textTag, it -> it.number(Long.MAX_VALUE))), "unknown");
  }

  private static byte[] write(Envelope envelope) {
    return KeyRing.none().write(EnvelopeForm.ENVELOPE, "id", envelope);
  }

  private static Envelope read(byte[] stored) {
    return KeyRing.none().read(EnvelopeForm.ENVELOPE, "id", stored);
  }

  private static void assertUnreadable(byte[] stored, String reason) {
    assertThatThrownBy(() -> read(stored))
        .isInstanceOf(UnreadableMessageException.class)
        .hasMessageContaining(reason);
  }

  private static byte[] frame(Consumer<FrameWriter> fields) {
    Form<String> form =
        new Form<>() {
          @Override
          public void write(String value, FrameWriter out) {
            fields.accept(out);
          }

          @Override
          public String read(FrameReader in) {
            throw new UnsupportedOperationException();
          }
        };
    return FrameWriter.write(form, "");
  }
}

package dev.tidings.transport.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Settings;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  private final TestAuthority authority = new TestAuthority();

  @TempDir private Path folder;

  @Test
  void aKeyStoreThatCannotBeUsedFailsAtOnce() throws Exception {
    String good = authority.issue("shop").writeTo(folder, "MARKER-1");
    Path empty = folder.resolve("empty.p12");
    try (OutputStream out = Files.newOutputStream(empty)) {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.store(out, "MARKER-2".toCharArray());
    }

    Map.of(
            "KeyStorePassword does not open",
            good,
            "KeyStore names a file that cannot be read",
            good + ".absent",
            "KeyStore names a file that is not PKCS #12",
            authority.writeTo(folder),
            "KeyStore names a file with no key",
            empty.toString(),
            "KeyStore is not set",
            "")
        .forEach(
            (error, file) -> {
              Map<String, String> values = Map.of("KeyStore", file, "KeyStorePassword", "MARKER-2");
              assertThatThrownBy(() -> Tls.context(Settings.parse("", Tls.SETTINGS, values)))
                  .isInstanceOf(InvalidSettingException.class)
                  .hasMessageStartingWith(error)
                  .hasMessageNotContaining("MARKER");
            });
  }

  @Test
  void readsABundleThatWasSavedOnWindows() throws Exception {
    String first = Files.readString(Path.of(authority.writeTo(folder)));
    String second = Files.readString(Path.of(new TestAuthority().writeTo(folder)));
    String bundle = ("\uFEFF" + first + "# The next one\n" + second).replaceAll("\\R", "\r\n");
    Path file = Files.writeString(folder.resolve("bundle.pem"), bundle);

    Settings settings = Settings.parse("", Tls.SETTINGS, Map.of("CaFile", file.toString()));

    assertThat(Tls.authorities(settings)).hasSize(2);
  }
}

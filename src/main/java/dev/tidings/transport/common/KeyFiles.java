package dev.tidings.transport.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Setting;
import dev.tidings.spi.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;

/** Reads the keys and certificates that settings name. No error quotes their text. */
public final class KeyFiles {
  private KeyFiles() {}

  /** A key that is given in exactly one of two ways: as a setting's text, or as a file of it. */
  public static <T> T textOrFile(Settings settings, Setting<T> text, Setting<Path> file) {
    if (settings.find(text).isPresent() == settings.find(file).isPresent()) {
      throw settings.invalid(file, "or " + text.name() + " must be set, and not both");
    } else if (settings.find(text).isPresent()) {
      return settings.get(text);
    }
    String content = read(settings, file);
    try {
      return text.parse(text.name(), content);
    } catch (InvalidSettingException e) {
      throw fault(settings, file, "that does not hold " + text.allowed());
    }
  }

  /** In a variable, a PEM's line breaks often become spaces or a written-out backslash and n. */
  public static PrivateKey privateKey(String algorithm, String pem) {
    byte[] der = Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----|\\\\[rn]", ""));
    try {
      return KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(der));
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException("not a PKCS #8 key for " + algorithm, e);
    }
  }

  /** A file's text, without the byte order mark that Windows editors write. */
  static String read(Settings settings, Setting<Path> file) {
    return new String(bytes(settings, file), UTF_8).replaceFirst("^\uFEFF", "");
  }

  static byte[] bytes(Settings settings, Setting<Path> file) {
    try {
      return Files.readAllBytes(settings.get(file));
    } catch (IOException e) {
      throw fault(settings, file, "that cannot be read");
    }
  }

  static InvalidSettingException fault(Settings settings, Setting<Path> file, String problem) {
    String shown = file.show(settings.get(file).toAbsolutePath().toString());
    return settings.invalid(file, "names a file " + problem + ": " + shown);
  }
}

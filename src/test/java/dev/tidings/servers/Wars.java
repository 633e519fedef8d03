package dev.tidings.servers;

import com.google.i18n.phonenumbers.PhoneNumberUtil;
import com.samskivert.mustache.Mustache;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hc.client5.http.classic.HttpClient;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http2.HttpVersionPolicy;
import org.assertj.core.api.Assertions;
import org.awaitility.Awaitility;
import org.hamcrest.Matcher;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.Node;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.Asset;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.slf4j.Logger;
import org.sqlite.JDBC;

/** Builds users' applications, with the packaged library JAR in {@code WEB-INF/lib}. */
public final class Wars {
  /** A class from each library that a user of the JAR gets. The optional ones are not here. */
  private static final List<Class<?>> DEPENDENCIES =
      List.of(
          JDBC.class,
          HttpClient.class,
          HttpHost.class,
          HttpVersionPolicy.class,
          Mustache.class,
          PhoneNumberUtil.class,
          Logger.class);

  private Wars() {}

  /** An application {@code name}, with this text as its {@code microprofile-config.properties}. */
  public static WebArchive host(String name, String config) {
    WebArchive war =
        ShrinkWrap.create(WebArchive.class, name + ".war")
            .addAsResource(new StringAsset(config), "META-INF/microprofile-config.properties");
    libraries().forEach(jar -> war.addAsLibrary(jar.toFile()));
    return war;
  }

  /** The library JAR and those that come with it. */
  static List<Path> libraries() {
    return Stream.concat(
            Stream.of(Path.of("target/tidings.jar")), DEPENDENCIES.stream().map(Wars::jarOf))
        .toList();
  }

  /** A {@link #host} with what a test needs to run inside it: AssertJ, Awaitility and our tools. */
  public static WebArchive hostOfTests(String name, String config) {
    WebArchive war =
        host(name, config).addClasses(Log.class, MBean.class, Vendor.class, Server.class);
    List.of(Assertions.class, Awaitility.class, Matcher.class)
        .forEach(member -> war.addAsLibrary(jarOf(member).toFile()));
    return war.addAsWebInfResource(
        new StringAsset("<beans bean-discovery-mode=\"annotated\"/>"), "beans.xml");
  }

  /**
   * Writes an archive into this JVM's folder in {@code target/wars}, in place of any of its name.
   */
  public static Path write(Archive<?> archive) throws IOException {
    Path file =
        Files.createDirectories(Path.of("target/wars", "" + ProcessHandle.current().pid()))
            .resolve(archive.getName());
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
      // Nearly all of it is JARs, which are compressed already.
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (Node node : archive.getContent().values()) {
        Asset asset = node.getAsset();
        zip.putNextEntry(
            new ZipEntry(node.getPath().get().substring(1) + (asset == null ? "/" : "")));
        try (InputStream in = asset == null ? InputStream.nullInputStream() : asset.openStream()) {
          in.transferTo(zip);
        }
      }
    }
    return file;
  }

  /** The JAR on the test class path that holds this class. */
  public static Path jarOf(Class<?> member) {
    try {
      return Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new AssertionError(e);
    }
  }
}

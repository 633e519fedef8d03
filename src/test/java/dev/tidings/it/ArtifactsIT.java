package dev.tidings.it;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** What a dependency gate looks at. The tag makes it run once. */
@Tag("liberty-only")
class ArtifactsIT {
  private static final String WAR = "target/tidings.war";

  @Test
  void theManualGivesAUserOfTheJarTheWarsNetty() throws IOException {
    List<String> netty = libraries(WAR).stream().filter(jar -> jar.startsWith("netty-")).toList();
    String manual = Files.readString(Path.of("docs/channels/push.md"));
    String version = manual.replaceFirst("(?s).*netty-bom</artifactId>\\s*<version>(.*?)<.*", "$1");

    assertThat(netty).isNotEmpty().allMatch(jar -> jar.contains(version));
    assertThat(libraries("target/it/push/target/push-1.0.war"))
        .filteredOn(jar -> jar.startsWith("netty-"))
        .containsExactlyInAnyOrderElementsOf(netty);
  }

  @Test
  @DisabledIfSystemProperty(named = "quick", matches = ".*")
  void theBillOfMaterialsListsJustWhatTheWarHolds() throws IOException {
    JsonObject bill =
        Json.createReader(new StringReader(Files.readString(Path.of("target/bom.json"))))
            .readObject();

    assertThat(bill.getJsonArray("components").getValuesAs(JsonObject.class))
        .map(
            component ->
                component.getString("name") + "-" + component.getString("version") + ".jar")
        .containsExactlyInAnyOrderElementsOf(libraries(WAR));
  }

  @Test
  @DisabledIfSystemProperty(named = "quick", matches = ".*")
  void theSourcesAreWholeAndTheJavadocIsOfTheApiAlone() throws IOException {
    assertThat(entries("target/tidings-sources.jar"))
        .contains("dev/tidings/Notifier.java", "dev/tidings/engine/Engine.java");
    assertThat(entries("target/tidings-javadoc.jar"))
        .filteredOn(entry -> entry.endsWith("package-summary.html"))
        .map(entry -> entry.replace("/package-summary.html", ""))
        .containsExactlyInAnyOrder("dev/tidings", "dev/tidings/spi", "dev/tidings/testing");
  }

  private static List<String> libraries(String war) throws IOException {
    return entries(war).stream()
        .filter(entry -> entry.matches("WEB-INF/lib/.+"))
        .map(entry -> entry.replace("WEB-INF/lib/", ""))
        .toList();
  }

  private static List<String> entries(String archive) throws IOException {
    try (ZipFile zip = new ZipFile(archive)) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }
}

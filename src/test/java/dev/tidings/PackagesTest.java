package dev.tidings;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Which package may use which. */
class PackagesTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.tidings");

  /** Every package may also use itself, the root and {@code text}. */
  private static final Map<String, List<String>> MAY_USE =
      Map.ofEntries(
          Map.entry("text", List.of()),
          Map.entry("spi", List.of()),
          Map.entry("notice", List.of("spi")),
          Map.entry("testing", List.of("config", "engine", "notice", "runtime", "spi")),
          Map.entry("engine", List.of("notice", "spi")),
          Map.entry("store", List.of("engine", "notice", "spi")),
          Map.entry("transport", List.of("spi")),
          Map.entry("delivery", List.of("engine", "spi")),
          Map.entry("template", List.of("spi")),
          Map.entry("config", List.of("engine", "spi", "transport", "delivery")),
          Map.entry(
              "runtime",
              List.of(
                  "config",
                  "engine",
                  "spi",
                  "store",
                  "transport",
                  "delivery",
                  "template",
                  "notice")),
          Map.entry("manage", List.of("notice", "runtime", "config", "engine", "spi")),
          Map.entry(
              "cdi", List.of("manage", "runtime", "config", "engine", "spi", "store", "delivery")),
          Map.entry("service", List.of("manage", "spi")));

  @Test
  void eachPackageUsesOnlyThoseBelowIt() {
    MAY_USE.forEach(
        (name, allowed) ->
            noClasses()
                .that()
                .resideInAPackage(tree(name))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                    MAY_USE.keySet().stream()
                        .filter(other -> !other.equals(name) && !other.equals("text"))
                        .filter(other -> !allowed.contains(other))
                        .map(PackagesTest::tree)
                        .toArray(String[]::new))
                .check(PRODUCT));
  }

  @Test
  void importsGoOneWayBetweenSubPackagesToo() {
    SlicesRuleDefinition.slices()
        .matching("dev.tidings.(**)")
        .should()
        .beFreeOfCycles()
        .check(PRODUCT);
  }

  @Test
  void aStoreKnowsTheEngineOnlyByItsPortItsLifeCycleAndItsThreads() {
    noClasses()
        .that()
        .resideInAPackage(tree("store"))
        .should()
        .dependOnClassesThat(
            JavaClass.Predicates.resideInAPackage(tree("engine"))
                .and(
                    JavaClass.Predicates.resideOutsideOfPackages(
                        tree("engine.store"), tree("engine.lifecycle"), tree("engine.thread"))))
        .check(PRODUCT);
  }

  @Test
  void everyPackageOutsideTheApiSaysThatItIsInternal() throws IOException {
    Path root = Path.of("src/main/java");
    List<String> api = List.of("dev.tidings", "dev.tidings.spi", "dev.tidings.testing");
    for (String name : PRODUCT.stream().map(JavaClass::getPackageName).distinct().toList()) {
      String comment =
          Files.readString(root.resolve(name.replace('.', '/')).resolve("package-info.java"));
      assertThat(comment.contains("Internal.")).as(name).isEqualTo(!api.contains(name));
    }
  }

  @Test
  void everyPackageIsInTheTable() {
    assertThat(PRODUCT.stream().map(JavaClass::getPackageName))
        .filteredOn(name -> !name.equals("dev.tidings"))
        .map(name -> name.split("\\.", -1)[2])
        .isSubsetOf(MAY_USE.keySet());
  }

  @Test
  void theApiNeedsOnlyTheJdkAndAnnotations() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.tidings", tree("spi"))
        .should()
        .dependOnClassesThat(
            JavaClass.Predicates.resideOutsideOfPackages(
                    "java..", "dev.tidings", tree("text"), tree("notice"), tree("spi"))
                .and(
                    DescribedPredicate.describe(
                        "are no annotations", type -> !type.isAnnotation())))
        .check(PRODUCT);
  }

  @Test
  void theEngineIsPlainJava() {
    noClasses()
        .that()
        .resideInAnyPackage(tree("engine"), tree("delivery"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "jakarta..",
            "org.eclipse.microprofile..",
            "java.sql..",
            "javax.sql..",
            "javax.management..",
            "javax.naming..",
            "javax.net..",
            "javax.transaction..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheGlueUsesFaultTolerance() {
    noClasses()
        .that()
        .resideOutsideOfPackages(tree("cdi"))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.eclipse.microprofile.faulttolerance..")
        .check(PRODUCT);
  }

  @Test
  void protocolsShareOnlyWhatIsMadeForSharing() {
    SlicesRuleDefinition.slices()
        .matching("dev.tidings.transport.(*)..")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(
            JavaClass.Predicates.resideInAPackage(".."),
            JavaClass.Predicates.resideInAnyPackage("..common", "..httpclient"))
        .check(PRODUCT);
  }

  private static String tree(String name) {
    return "dev.tidings." + name + "..";
  }
}

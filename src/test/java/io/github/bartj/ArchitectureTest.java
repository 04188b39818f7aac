package io.github.bartj;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.memory.MemoryLimitException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "io.github.bartj";

  /** Each package may use only those in earlier layers. */
  private static final List<Set<String>> LAYERS =
      List.of(
          Set.of("internal"),
          Set.of("array"),
          Set.of("fft", "bart", "io", "memory"),
          Set.of("linop"),
          Set.of("prior"),
          Set.of("newton"),
          Set.of("solve"),
          Set.of("grad"),
          Set.of("quant"),
          Set.of("mri"),
          Set.of("", "raw", "interop"),
          Set.of("cli"),
          Set.of("tools"));

  /** Likewise below {@code internal}, whose own classes are the settings. */
  private static final List<String> INTERNAL_ORDER =
      List.of(
          "",
          "bindings",
          "core",
          "memory",
          "parallel",
          "files",
          "pulseq",
          "kernel",
          "backend",
          "device",
          "simd",
          "provider",
          "embedded",
          "worker");

  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(ROOT);

  private static String area(JavaClass type) {
    return type.getPackageName().substring(ROOT.length()).replaceAll("^\\.(\\w+).*", "$1");
  }

  private static int rank(JavaClass type) {
    String name = type.getPackageName().replaceAll(".*\\.internal\\.?(\\w*).*", "$1");
    assertThat(INTERNAL_ORDER).contains(name);
    return INTERNAL_ORDER.indexOf(name);
  }

  private static int layer(JavaClass type) {
    for (int layer = 0; layer < LAYERS.size(); layer++) {
      if (LAYERS.get(layer).contains(area(type))) {
        return layer;
      }
    }
    throw new AssertionError(type.getPackageName() + " belongs to no layer");
  }

  @Test
  void packagesUseOnlyThoseBelowThem() {
    Stream<String> upwards =
        LIBRARY.stream()
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
            .filter(use -> !use.getTargetClass().isEquivalentTo(MemoryLimitException.class))
            .filter(use -> !area(use.getOriginClass()).equals(area(use.getTargetClass())))
            .filter(use -> layer(use.getOriginClass()) <= layer(use.getTargetClass()))
            .map(use -> use.getDescription());
    assertThat(upwards).isEmpty();
  }

  @Test
  void noTwoPackagesDependOnEachOther() {
    slices()
        .matching("io.github.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(DescribedPredicate.alwaysTrue(), equivalentTo(MemoryLimitException.class))
        .check(LIBRARY);
  }

  @Test
  void internalPackagesKeepTheirOrder() {
    Stream<String> upwards =
        LIBRARY.stream()
            .filter(type -> area(type).equals("internal"))
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT + ".internal"))
            .filter(use -> rank(use.getOriginClass()) < rank(use.getTargetClass()))
            .map(use -> use.getDescription());
    assertThat(upwards).isEmpty();
  }

  @Test
  void fewClassesKnowOfRehearsal() {
    Set<String> labels = Set.of("phase", "as");
    Stream<String> knowing =
        LIBRARY.stream()
            .filter(type -> !area(type).equals("internal") && !area(type).equals("memory"))
            .flatMap(type -> type.getMethodCallsFromSelf().stream())
            .filter(call -> call.getTargetOwner().isEquivalentTo(Ledger.class))
            .filter(call -> !labels.contains(call.getName()))
            .map(call -> call.getOriginOwner().getName().replaceFirst("\\$.*", ""))
            .distinct();
    assertThat(knowing).hasSizeLessThanOrEqualTo(12);
  }

  @Test
  void onlyInternalCodeTouchesTheBindings() {
    classes()
        .that(resideInAnyPackage("..bindings.."))
        .should()
        .onlyHaveDependentClassesThat()
        .resideInAPackage(ROOT + ".internal..")
        .check(LIBRARY);
  }

  @Test
  void onlyInternalCodeCallsRestrictedMethods() {
    DescribedPredicate<JavaMethodCall> restricted =
        DescribedPredicate.describe(
            "a restricted method",
            call ->
                call.getTargetOwner().getPackageName().startsWith("java.lang")
                    && call.getTarget()
                        .getName()
                        .matches(
                            "reinterpret|downcallHandle|upcallStub|libraryLookup|withTargetLayout"
                                + "|load|loadLibrary"));
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + ".internal..")
        .should()
        .callMethodWhere(restricted)
        .check(LIBRARY);
  }

  @Test
  void theLibraryPrintsNothing() {
    noClasses()
        .that()
        .resideOutsideOfPackages(ROOT + ".cli..", "..bindings..")
        .and()
        .doNotHaveSimpleName("Bart") // Its main method acts as the executable.
        .should(ACCESS_STANDARD_STREAMS)
        .check(LIBRARY);
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(LIBRARY.stream().map(JavaClass::getPackage).distinct())
        .filteredOn(place -> !place.getName().contains("bindings"))
        .allMatch(place -> place.isAnnotatedWith(NullMarked.class));
  }
}

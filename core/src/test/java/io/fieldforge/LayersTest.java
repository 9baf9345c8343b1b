package io.fieldforge;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayersTest {
    /** Each uses only itself and those before it. Host values, their words and the pairing on them are one layer. */
    private static final List<List<String>> LAYERS = Stream.of(
                    "spi",
                    "internal.arithmetic.digest",
                    "internal.compiler.ir.limb",
                    "internal.compiler.ir.formula",
                    "internal.compiler.ir.routine",
                    "internal.compiler.ir.dataflow",
                    "internal.compiler.ir.lanes",
                    "internal.compiler.target.pages",
                    "internal.compiler.target.bytecode",
                    "internal.compiler.target.x86",
                    "internal.arithmetic.field",
                    "internal.arithmetic.curve",
                    "algebra internal.values internal.arithmetic.pairing internal.arithmetic.hashing",
                    "internal.compiler.ir.expression",
                    "codegen internal.compiler.target.kernel",
                    "internal.driver",
                    "internal.backend",
                    "compute internal.compute",
                    "poly",
                    "hash")
            .map(layer -> List.of(layer.split(" ")))
            .toList();

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.fieldforge");

    @Test
    void aLayerUsesOnlyThoseBeforeIt() {
        for (int i = 0; i + 1 < LAYERS.size(); i++) {
            List<String> later =
                    LAYERS.stream().skip(i + 1).flatMap(List::stream).toList();
            LAYERS.get(i).forEach(layer -> forbid(layer, later));
        }
    }

    @Test
    void driversKnowNoAlgebra() {
        forbid("internal.driver", List.of("internal.compiler", "internal.arithmetic", "algebra", "codegen"));
    }

    @Test
    void nothingAboveComputeKnowsItsDevice() {
        forbid("poly", List.of("internal"));
        forbid(
                "internal.backend.cpu",
                List.of(
                        "internal.backend.gpu",
                        "codegen",
                        "internal.compiler.target.kernel",
                        "internal.driver.cuda",
                        "internal.driver.opencl"));
    }

    @Test
    void onlyTheListOfProcessorsKnowsOneByName() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..x86")
                .and()
                .doNotHaveSimpleName("Processors")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..x86")
                .check(CLASSES);
    }

    @Test
    void nothingReachesIntoPrivateFields() {
        noClasses()
                .should()
                .callMethod(MethodHandles.class, "privateLookupIn", Class.class, MethodHandles.Lookup.class)
                .check(CLASSES);
    }

    private static void forbid(String layer, List<String> others) {
        noClasses()
                .that()
                // The packages below spi serve other modules alone, and stand on top of core.
                .resideInAPackage("io.fieldforge." + layer + (layer.equals("spi") ? "" : ".."))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(others.stream()
                        .map(other -> "io.fieldforge." + other + "..")
                        .toArray(String[]::new))
                .check(CLASSES);
    }
}

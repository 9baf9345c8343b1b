package io.fieldforge;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayersTest {
    private static final List<String> LAYERS = List.of(
            "runtime",
            "digest",
            "limb",
            "formula",
            "routine",
            "jvm",
            "lanes",
            "x86",
            "arithmetic",
            "algebra",
            "expression",
            "codegen",
            "driver",
            "backend",
            "compute",
            "poly",
            "hash");
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.fieldforge");

    @Test
    void aLayerUsesOnlyThoseBeforeIt() {
        for (int i = 0; i + 1 < LAYERS.size(); i++) {
            forbid(LAYERS.get(i), LAYERS.subList(i + 1, LAYERS.size()));
        }
    }

    @Test
    void driversKnowNoAlgebra() {
        forbid("driver", List.of("limb", "formula", "arithmetic", "algebra", "codegen"));
    }

    @Test
    void nothingAboveComputeKnowsItsDevice() {
        forbid("poly", List.of("backend", "driver", "compute.internal", "algebra.internal", "expression"));
        forbid("backend.cpu", List.of("backend.gpu", "codegen", "driver.cuda", "driver.opencl"));
    }

    private static void forbid(String layer, List<String> others) {
        noClasses()
                .that()
                .resideInAPackage("io.fieldforge." + layer + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(others.stream()
                        .map(other -> "io.fieldforge." + other + "..")
                        .toArray(String[]::new))
                .check(CLASSES);
    }
}

package io.fieldforge.hot;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.AccessTarget.CodeUnitAccessTarget;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** No module may write to a segment in a way that HotSpot miscompiles: see {@code Memory}. */
class SegmentWritesTest {
    private static final ArchRule RULE = noClasses()
            .should()
            .accessTargetWhere(DescribedPredicate.describe("it writes in a Java loop", SegmentWritesTest::isUnsafe));

    @Test
    void everyModuleWritesThroughTheJvmsOwnCopy() {
        JavaClasses classes = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("io.fieldforge");
        Stream.of("compute.Scope", "kzg.Setup", "groth16.Zkey", "cli.Main")
                .forEach(name -> assertTrue(classes.contain("io.fieldforge." + name), name));
        RULE.check(classes);
    }

    @Test
    void theRuleSeesEachKindOfWrite() {
        assertEquals(
                4,
                RULE.evaluate(new ClassFileImporter().importClasses(Offender.class))
                        .getFailureReport()
                        .getDetails()
                        .size());
    }

    private static boolean isUnsafe(JavaAccess<?> access) {
        return access.getTargetOwner().isEquivalentTo(MemorySegment.class)
                && access.getTarget() instanceof CodeUnitAccessTarget method
                && (method.getName().matches("copyFrom|fill|set|setAtIndex")
                        || (method.getName().equals("copy")
                                && method.getRawParameterTypes().size() == 5));
    }

    static final class Offender {
        static void write(MemorySegment a, MemorySegment b) {
            a.copyFrom(b).fill((byte) 0).set(JAVA_BYTE, 0, (byte) 1);
            MemorySegment.copy(a, 0, b, 0, 1);
        }
    }
}

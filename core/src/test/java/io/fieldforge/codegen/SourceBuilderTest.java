package io.fieldforge.codegen;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.Samples;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.SamplePrograms;
import io.fieldforge.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceBuilderTest {
    @Test
    void aThingIsEmittedOnceAndBeforeItsUse() {
        String once = new SourceBuilder()
                .addMsm(Bn254.G2)
                .append("// one")
                .append("// two")
                .build(Target.OPENCL, LimbWidth.BITS_64);
        String twice = new SourceBuilder()
                .addMsm(Bn254.G2)
                .append("// one")
                .addField(Bn254.FP)
                .addMsm(Bn254.G2)
                .append("// two")
                .append("// one")
                .build(Target.OPENCL, LimbWidth.BITS_64);
        assertEquals(once, twice);
        List<Integer> places = Stream.of(
                        "} bn254_fp;", "} bn254_fp2;", "} bn254_g2_affine;", "bn254_g2_multiexp(", "// one", "// two")
                .map(once::indexOf)
                .toList();
        assertTrue(places.getFirst() > 0);
        assertEquals(places.stream().sorted().toList(), places);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "2x",
                "a-b",
                "F; }",
                "int",
                "KERNEL",
                "bitreverse",
                "add_carry32",
                "min",
                "while",
                "Fr",
                "Fr_mul"
            })
    void aNameThatIsNoIdentifierOrIsTakenIsRefused(String name) {
        assertThrows(
                InvalidInputException.class,
                () -> new SourceBuilder().addField("Fr", Bn254.FR).addField(name, Bn254.FP));
    }

    @Test
    void aFileNameStaysALabel() {
        assertTrue(new SourceBuilder()
                .append("a\"\n#error", "")
                .build(Target.CUDA, LimbWidth.BITS_32)
                .contains("#line 1 \"a___error\"\n"));
    }

    @Test
    @Tag("slow")
    void theCudaSourceCompiles(@TempDir Path folder) throws IOException {
        assumeTrue(Machine.hasProgram("nvcc"), "needs nvcc");
        List<SourceBuilder> sources = new ArrayList<>(
                SamplePrograms.on(Bn254.G1).stream().map(EngineProgram::source).toList());
        sources.add(new SourceBuilder()
                .addFft(SmallFields.BABY_BEAR)
                .addFft(Bn254.FP2)
                .addMsm(Samples.tinyCurve(5))
                .addPointFft(Samples.tinyCurve(5))
                .addField("Wide", Bn254.FR, LimbWidth.BITS_64)
                .addField("table", Bls12381.FR)
                .append("DEVICE inline table twice(table a) { return table_double(a); }"));
        for (SourceBuilder source : sources) {
            Path file = Files.writeString(folder.resolve("source.cu"), source.build(Target.CUDA, LimbWidth.BITS_32));
            Machine.succeed(new ProcessBuilder(
                    "nvcc",
                    "-arch=sm_90",
                    "-w",
                    "-DFIELDFORGE_KNOWN_ANSWERS",
                    "--cubin",
                    "-o",
                    folder.resolve("out").toString(),
                    file.toString()));
        }
    }
}

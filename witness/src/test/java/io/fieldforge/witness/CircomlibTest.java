package io.fieldforge.witness;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.testing.Circom;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** circomlib's templates, specialised and plain. */
class CircomlibTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "comparators; IsEqual()",
                "comparators; LessThan(64)",
                "bitify; Num2Bits(63)",
                "bitify; Num2BitsNeg(33)",
                "poseidon; Poseidon(3)",
                "pointbits; Point2Bits_Strict()"
            })
    void aTemplateAgrees(String file, String template, @TempDir Path folder) throws IOException {
        Differential circuit =
                compile(folder, "include \"lib/%s.circom\"; component main = %s;".formatted(file, template));
        circuit.checkRandom(60, Bn254.FR.modulus());
        circuit.assertProgramServedAll();
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "babyjub; BabyAdd()",
                "babyjub; BabyPbk()",
                "mimcsponge; MiMCSponge(2, 220, 1)",
                "multiplexer; Multiplexer(2, 7)",
                "mux3; Mux3()",
                "pedersen; Pedersen(8)",
                "sha256/sha256_2; Sha256_2()",
                "smt/smtverifier; SMTVerifier(2)"
            })
    void aLargerTemplateAgrees(String file, String template, @TempDir Path folder) throws IOException {
        aTemplateAgrees(file, template, folder);
    }

    /** Its square root loops on the input, in a function. */
    @Test
    void aPointIsUnpacked(@TempDir Path folder) throws IOException {
        Differential circuit = compile(folder, """
                include "lib/pointbits.circom";
                template Unpack() {
                    signal input y;
                    signal bits[254] <== Num2Bits(254)(y);
                    component point = Bits2Point_Strict();
                    for (var i = 0; i < 256; i++) { point.in[i] <== i < 254 ? bits[i % 254] : 0; }
                    signal output x <== point.out[0];
                }
                component main = Unpack();
                """);
        circuit.checkRandom(30, Bn254.FR.modulus());
        circuit.assertProgramServedAll();
        assertEquals(1, circuit.regions());
    }

    private static Differential compile(Path folder, String source) throws IOException {
        Circom.copyLibrary(folder);
        return Differential.of(folder, "circom2", source);
    }
}

package io.fieldforge.stark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Matrix;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class MachineTest extends OnEachDevice {
    private static final PrimeField FIELD = SmallFields.KOALA_BEAR;
    private static final FriParameters SMALL = new FriParameters(1, 2, 2, 0, 0, 2, 1);

    /** Each row adds a square from the table to a running total. */
    private static final Air MAIN = Air.builder(FIELD)
            .columns("root", "square", "total")
            .publicValues("sum")
            .constraints(
                    "is_first * (total - square)",
                    "is_transition * (total[1] - total - square[1])",
                    "is_last * (total - sum)")
            .send("squares", "root, square", "1")
            .build();

    private static final Air SQUARES = Air.builder(FIELD)
            .name("squares")
            .fixed("v")
            .columns("m")
            .receive("squares", "v, v^2", "m")
            .build();
    private static final Machine MACHINE = Machine.of(List.of(MAIN, SQUARES), SMALL);
    private static final Map<String, Long> ROWS = Map.of("main", 2L);
    private static final Map<String, List<FieldElement>> SUM = sum(13);

    private ProverKey key;

    @BeforeEach
    void setUp() {
        key = MACHINE.setup(Map.of("squares", rows(1, 0, 1, 2, 3)));
    }

    @AfterEach
    void closeKey() {
        if (key != null) {
            key.close();
        }
    }

    /** The README of the vectors gives the trace, and the length and the hash of Plonky3's proof. */
    @Test
    @Tag("slow")
    void theLargeProofIsPlonky3s() throws Exception {

        PrimeField field = SmallFields.BABY_BEAR;
        long p = field.modulus().longValue();
        int n = 1 << 18;
        long[] trace = new long[32 * n];
        AirBuilder main = Air.builder(field)
                .columns(IntStream.range(0, 32).mapToObj(i -> "c" + i).toArray(String[]::new));
        for (int c = 0; c < 32; c++) {
            for (int r = 0; r < n; r++) {
                long left = c == 0 ? 0 : trace[(c - 1) * n + r];
                trace[c * n + r] = c == 0
                        ? (r == 0 ? 1 : 3 * trace[r - 1] % p)
                        : c < 24
                                ? (left * left % p * trace[(c - 1) * n + (r + 1) % n] + trace[r]) % p
                                : ((8L * r + c - 24) * 2654435761L & 0xffffffffL) >> 16;
            }
            if (c < 24) {
                main.constraints(
                        c == 0
                                ? "is_transition * (c0[1] - 3*c0)"
                                : "c%s - (c%2$s^2 * c%2$s[1] + c0)".formatted(c, c - 1));
            } else {
                main.send("range", "c" + c, "1");
            }
        }
        Machine machine = Machine.of(
                List.of(
                        main.build(),
                        Air.builder(field)
                                .name("range")
                                .fixed("v")
                                .columns("m")
                                .receive("range", "v", "m")
                                .build()),
                FriParameters.DEFAULT.withWork(0, 0));
        try (ProverKey large = machine.setup(Map.of(
                "range",
                Matrix.ofColumns(scope.vector(field, IntStream.range(0, 1 << 16).toArray()), 1)))) {
            Map<String, Matrix> traces =
                    new HashMap<>(Map.of("main", Matrix.ofColumns(scope.vector(field, trace), 32)));
            traces.put("range", large.withMultiplicities(scope, "range", "m", traces, Map.of()));
            MachineProof proof = large.prove(scope, traces, Map.of());
            assertEquals(
                    "539f115dec51169c1716557df12b15695d7add5a0ff3f537984a9ed14caba5c8",
                    HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256")
                                    .digest(proof.toJson().getBytes(UTF_8))));
            assertEquals(402_008, proof.toPostcard().length);
            assertEquals(proof, machine.proofFromPostcard(new ByteArrayInputStream(proof.toPostcard())));
        }
    }

    @Test
    void oneKeyServesManyScopesAtOnceAndProofsLeaveNothingBehind() {
        MachineProof proof = key.prove(scope, honest(), SUM);
        Map<String, Matrix> shared = honest();
        shared.values().forEach(Matrix::share);
        long used = scope.engine().memoryInUse();
        assertEquals(proof, key.prove(scope, shared, SUM));
        assertEquals(used, scope.engine().memoryInUse());
        IntStream.range(0, 8).parallel().forEach(_ -> {
            try (Scope own = scope.engine().scope()) {
                assertEquals(proof, key.prove(own, shared, SUM));
            }
        });
        assertTrue(MACHINE.verify(key.verifierKey(), proof, SUM, ROWS));
    }

    @Test
    void heightsAndValuesArePartOfTheClaim() {
        MachineProof proof = key.prove(scope, honest(), SUM);
        assertFalse(MACHINE.verify(key.verifierKey(), proof, SUM, Map.of("main", 8L)));
        assertFalse(MACHINE.verify(key.verifierKey(), proof, SUM, Map.of("main", 1L << 40)));
        assertFalse(MACHINE.verify(
                new VerifierKey(key.verifierKey().cap(), Map.of("squares", 8L)), proof, SUM, MACHINE.rowsOf(proof)));
        assertFalse(MACHINE.verify(key.verifierKey(), proof, sum(14), ROWS));
        assertRefused("rows of 'main' must be given", () -> MACHINE.verify(key.verifierKey(), proof, SUM, Map.of()));
        assertRefused("the key is for []", () -> MACHINE.verify(VerifierKey.NONE, proof, SUM, ROWS));
        assertRefused(
                "table 'main': expected 1 public values",
                () -> MACHINE.verify(key.verifierKey(), proof, Map.of(), ROWS));
    }

    /** The prover here runs the protocol faithfully, on traces that are wrong. */
    @Test
    void wrongTracesAreNamedAndTheirProofsRejected() {
        Map<String, Map<String, Matrix>> wrong = Map.of(
                "the bus 'squares' does not balance: (2, 5) is sent once too often. It is sent once by lookup 0 in row 0 of 'main'",
                Map.of("main", rows(3, 2, 5, 5, 3, 8, 13), "squares", rows(1, 0, 0, 1, 1)),
                "(3, 9) is received 2 times too often. It is sent once by lookup 0 in row 1 of 'main', and received 3 times by lookup 0 in row 3 of 'squares'",
                Map.of("main", rows(3, 2, 4, 4, 3, 9, 13), "squares", rows(1, 0, 0, 1, 3)),
                "table 'main': row 0 breaks constraint 1, is_transition",
                Map.of("main", rows(3, 2, 4, 4, 2, 4, 13), "squares", rows(1, 0, 0, 2, 0)));
        wrong.forEach((message, traces) -> {
            assertRefused(message, () -> key.prove(scope, traces, SUM));
            assertFalse(MACHINE.verify(
                    key.verifierKey(), key.prover(scope, traces, SUM).attempt().proof(), SUM, ROWS));
        });
        assertRefused("no trace of 'squares'", () -> key.prove(scope, Map.of("main", rows(3, 2, 4, 4)), SUM));
        assertRefused(
                "fixed columns have 4 rows, and the trace 2",
                () -> key.prove(scope, Map.of("squares", rows(1, 2, 4)), SUM));
    }

    @Test
    void everyChangeToAProofFailsCleanly() throws IOException {
        assumeTrue(deviceName.equals("cpu"));
        MachineProof proof = key.prove(scope, honest(), SUM);
        JsonNode json = new JsonMapper().readTree(proof.toJson());
        assertTrue(accepts(json.toString().getBytes(UTF_8), false));
        assertTrue(StarkTest.changeEach(
                        json, FIELD, () -> assertFalse(accepts(json.toString().getBytes(UTF_8), false)))
                > 1000);

        byte[] bytes = proof.toPostcard();
        assertTrue(accepts(bytes, true));
        for (int i = 0; i < bytes.length; i++) {
            byte[] changed = bytes.clone();
            changed[i] ^= (byte) (1 << i % 8);
            assertFalse(accepts(changed, true) || accepts(Arrays.copyOf(bytes, i), true), "byte " + i);
        }
        assertFalse(accepts(Arrays.copyOf(bytes, bytes.length + 1), true));
        assertRefused(
                "not one of 268435455 items",
                () -> MACHINE.proofFromPostcard(new ByteArrayInputStream(new byte[] {-1, -1, -1, 127})));
        assertRefused("shortest form", () -> MACHINE.proofFromPostcard(new ByteArrayInputStream(new byte[] {-126, 0})));
        assertRefused("larger", () -> MACHINE.proofFromPostcard(new ByteArrayInputStream(new byte[1 << 20])));
    }

    /** The table has 7 twice, and lacks 100, which the second table has. Sends with a constant count are counted on the device, if they all fit. */
    @Test
    void countsMultiplicities() {
        int[] values = new Random(1).ints(3 * 64, 0, 8).toArray();
        values[64] = 100;
        Air user = Air.builder(FIELD)
                .columns("a", "b", "c")
                .send("r", "a", "2")
                .send("r", "b", "1")
                .send("r", "7 - a", "c")
                .build();
        Air first = Air.builder(FIELD)
                .name("first")
                .fixed("v")
                .columns("m")
                .receive("r", "v", "m")
                .build();
        Air second = Air.builder(FIELD)
                .name("second")
                .columns("w", "m")
                .send("r", "w", "-3 * m")
                .build();
        long[] expected = new long[16];
        for (int row = 0; row < 64; row++) {
            expected[values[row]] += 2;
            expected[values[64 + row] % 100] += row == 0 ? 0 : 1;
            expected[7 - values[row]] += values[128 + row];
        }
        Machine machine = Machine.of(List.of(user, first, second), SMALL);
        try (ProverKey own = machine.setup(Map.of(
                "first",
                rows(1, LongStream.range(0, 16).map(v -> Math.min(v, 7)).toArray())))) {
            Map<String, Matrix> traces = new HashMap<>(
                    Map.of("main", Matrix.ofColumns(scope.vector(FIELD, values), 3), "second", rows(2, 100, 0)));
            traces.put("first", own.withMultiplicities(scope, "first", "m", traces, Map.of()));
            assertArrayEquals(expected, traces.get("first").columns().toLongs());
            traces.put("second", own.withMultiplicities(scope, "second", "m", traces, Map.of()));
            assertTrue(machine.verify(
                    own.verifierKey(),
                    own.prove(scope, traces, Map.of()),
                    Map.of(),
                    Map.of("main", 64L, "second", 1L)));
            assertRefused(
                    "count of just one lookup", () -> own.withMultiplicities(scope, "second", "w", traces, Map.of()));
        }
    }

    /** Heights repeat, so tables share blocks. Degrees go past the blowup. */
    @Test
    void provesManyTablesOfMixedDegrees() {
        List<Air> airs = new ArrayList<>();
        Map<String, Matrix> traces = new HashMap<>();
        for (int i = 0; i < 12; i++) {
            int power = List.of(1, 3, 7).get(i % 3);
            long height = 2L << i / 2 % 4;
            airs.add(Air.builder(FIELD)
                    .name("t" + i)
                    .columns("a", "b")
                    .periodic("k", List.of(FIELD.one(), FIELD.element(-1)))
                    .constraints("a^" + power + " * k^2 - b")
                    .send("pair" + i / 2, "a[1]", i % 2 == 0 ? "1" : "-1")
                    .build());
            FieldVector a = scope.random(FIELD, height, i / 2);
            traces.put(
                    "t" + i,
                    Matrix.ofColumns(
                            a.concat(Expression.parse("a^" + power).with("a", a).evaluate()), 2));
        }
        Machine machine = Machine.of(airs, SMALL);
        MachineProof proof = machine.setup(Map.of()).prove(scope, traces, Map.of());
        assertTrue(machine.verify(VerifierKey.NONE, proof, Map.of(), machine.rowsOf(proof)));
    }

    /** 2^20 rows of 64 tuples of width 30 give 2^26·32 bad challenges, of 2^123.96. */
    @Test
    void securityCountsTheLookups() {
        AirBuilder air = Air.builder(FIELD).columns("a").constraints("a");
        int without = Machine.of(List.of(air.build())).conjecturedSecurityBits(Map.of("main", 1L << 20));
        IntStream.range(0, 64)
                .forEach(_ -> air.send("bus", Collections.nCopies(30, Expression.column("a")), Expression.constant(1)));
        assertEquals(
                List.of(100, 92),
                List.of(without, Machine.of(List.of(air.build())).conjecturedSecurityBits(Map.of("main", 1L << 20))));
    }

    @Test
    void mistakesInAnAirAreNamed() {
        assertEquals(
                List.of("b", "f", "k"),
                Air.builder(FIELD)
                        .columns("a", "b", "c")
                        .fixed("f")
                        .periodic("k", List.of(FIELD.one()))
                        .constraints("a")
                        .send("bus", "1", "c")
                        .build()
                        .unreadColumns());
        assertRefused(
                "lookup 0 reads a selector",
                () -> Air.builder(FIELD)
                        .columns("a")
                        .send("bus", "a", "is_first")
                        .build());
        assertRefused(
                "reads k[1]",
                () -> Air.builder(FIELD)
                        .columns("a")
                        .periodic("k", List.of(FIELD.one()))
                        .constraints("a - k[1]")
                        .build());
        assertRefused("two tables have the name 'main'", () -> Machine.of(List.of(MAIN, MAIN)));
        assertRefused("table of a Machine", () -> Stark.of(MAIN));
        Machine steep = Machine.of(List.of(Air.builder(FIELD)
                .columns("a")
                .constraints("is_transition^2 * a^2")
                .build()));
        assertRefused("is_transition as a factor too often", () -> steep.conjecturedSecurityBits(Map.of("main", 8L)));
    }

    private Map<String, Matrix> honest() {
        return Map.of("main", rows(3, 2, 4, 4, 3, 9, 13), "squares", rows(1, 0, 0, 1, 1));
    }

    private Matrix rows(int width, long... values) {
        return Matrix.ofRows(scope.vector(FIELD, values), width);
    }

    private static Map<String, List<FieldElement>> sum(long value) {
        return Map.of("main", List.of(FIELD.element(value)));
    }

    private boolean accepts(byte[] bytes, boolean isPostcard) {
        MachineProof proof;
        try {
            proof = isPostcard
                    ? MACHINE.proofFromPostcard(new ByteArrayInputStream(bytes))
                    : MACHINE.proofFromJson(new ByteArrayInputStream(bytes));
        } catch (InvalidInputException _) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return MACHINE.verify(key.verifierKey(), proof, SUM, MACHINE.rowsOf(proof));
    }

    /** Counts come from the device as signed ints, whose sum with the modulus does not fit in one. */
    @Test
    void largeNegativeCountsAreAddedExactly() {
        for (PrimeField field : List.of(SmallFields.BABY_BEAR, SmallFields.KOALA_BEAR)) {
            Machine counted = Machine.of(List.of(
                    Air.builder(field).columns("a", "n").send("bus", "a", "n").build(),
                    Air.builder(field)
                            .name("table")
                            .columns("v", "m")
                            .receive("bus", "v", "m")
                            .build()));
            Map<String, Matrix> traces = Map.of(
                    "main", Matrix.ofRows(scope.vector(field, -1, -300_000_000, -1, -400_000_000, -2, -5, -2, 7), 2),
                    "table", Matrix.ofRows(scope.vector(field, -1, 0, -2, 0), 2));
            Matrix table = counted.setup(Map.of()).withMultiplicities(scope, "table", "m", traces, Map.of());
            assertEquals(
                    scope.vector(field, -1, -2, -700_000_000, 2).toList(),
                    table.columns().toList());
        }
    }
}

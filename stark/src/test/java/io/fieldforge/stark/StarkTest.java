package io.fieldforge.stark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.hash.Digest;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.Merkle;
import io.fieldforge.hash.MerkleTree;
import io.fieldforge.hash.Poseidon2;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.testing.PublicVectors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StarkTest extends OnEachDevice {
    private static final PrimeField FIELD = SmallFields.BABY_BEAR;
    private static final Field QUARTIC = SmallFields.BABY_BEAR_4;
    private static final FriParameters SMALL = new FriParameters(1, 3, 4, 2, 1, 2, 1);

    static Stream<String> proofs() {
        return Stream.of("babybear-", "koalabear-")
                .flatMap(field -> Stream.of(
                                "fib8-pow0",
                                "fib8-pow8",
                                "cube64-pow0",
                                "fib1024-pow0",
                                "fib1024-pow8",
                                "fib1024-arity8")
                        .map(field::concat));
    }

    @ParameterizedTest
    @MethodSource("proofs")
    void plonky3sProofsAreAcceptedAndOursAreTheSameBytes(String name) throws IOException {
        JsonNode meta = Plonky3.json("proofs/" + name + ".meta.json");

        PrimeField field = Catalogue.field(meta.get("field").asText()).primeField();
        int power = name.contains("cube") ? 3 : 1;
        Stark stark = Stark.of(Plonky3.recurrence(field, power), Plonky3.parameters(meta));
        String theirs =
                Files.readString(Plonky3.file("proofs/" + name + ".json")).strip();
        List<FieldElement> publicValues = Plonky3.elements(field, meta.get("public_values"));
        assertTrue(stark.verify(read(stark, theirs), publicValues));
        FieldVector trace = scope.vector(
                field, Plonky3.trace(field, power, meta.get("log_rows").intValue()));
        assertEquals(theirs, stark.prove(Matrix.ofRows(trace, 2), publicValues).toJson());
    }

    @ParameterizedTest
    @ValueSource(strings = {"babybear-one-row", "koalabear-one-row", "babybear-no-next", "koalabear-no-next"})
    void proofsOfOneRowOrWithNoNextRowAreAccepted(String name) throws IOException {
        Path folder = PublicVectors.unpacked("plonky3-batch-vectors").resolve("uni-stark");
        JsonNode meta =
                new JsonMapper().readTree(folder.resolve(name + ".meta.json").toFile());
        PrimeField field = Catalogue.field(meta.get("field").asText()).primeField();
        boolean oneRow = name.endsWith("one-row");
        Air air = oneRow
                ? air(
                        field,
                        "a b",
                        "p q",
                        "is_first * (a - p)",
                        "b - a^2",
                        "is_transition * (a[1] - a - 1)",
                        "is_last * (b - q)")
                : air(field, "a b c", "", "c - a*b - 1");
        Stark stark = Stark.of(air, Plonky3.parameters(meta));
        List<FieldElement> publicValues = Plonky3.elements(field, meta.get("public_values"));
        String theirs = Files.readString(folder.resolve(name + ".json")).strip();
        StarkProof proof = read(stark, theirs);
        assertTrue(stark.verify(proof, publicValues));
        assertEquals(theirs, proof.toJson());
        assertEquals(proof, proofFrom(stark, folder.resolve(name + ".postcard")));
        assertArrayEquals(Files.readAllBytes(folder.resolve(name + ".postcard")), proof.toPostcard());

        List<FieldElement> rows = meta.get("trace")
                .valueStream()
                .flatMap(row -> Plonky3.elements(field, row).stream())
                .toList();
        StarkProof ours = stark.prove(
                Matrix.ofRows(scope.vector(field, rows), air.columns().size()), publicValues);
        assertTrue(stark.verify(ours, publicValues));
        if (oneRow) {
            assertEquals(theirs, ours.toJson());
        } else {
            Air readsNext = air(field, "a b c", "", "c - a*b - 1 + (a[1] - a[1])");
            assertFalse(Stark.of(readsNext, Plonky3.parameters(meta)).verify(proof, publicValues));
        }
    }

    @Test
    void theHeightIsPartOfTheClaim() {
        Air air = Plonky3.recurrence(FIELD, 1);
        List<FieldElement> rows = Plonky3.trace(FIELD, 1, 3);
        List<FieldElement> ends = Plonky3.publicValues(rows);
        Matrix trace = Matrix.ofRows(scope.vector(FIELD, rows), 2);
        StarkProof proof = Stark.of(air, SMALL).prove(trace, ends);
        assertTrue(Stark.of(air.withRows(8), SMALL).verify(proof, ends));
        assertFalse(Stark.of(air.withRows(16), SMALL).verify(proof, ends));
        assertRefused(
                "the AIR has 16 rows, and the trace 8",
                () -> Stark.of(air.withRows(16), SMALL).prove(trace, ends));
        assertRefused(
                "'x' is of koalabear",
                () -> Stark.of(air).verify(proof, List.of(FIELD.one(), FIELD.one(), SmallFields.KOALA_BEAR.one())));
    }

    /** The challenger sees the same elements, and few queries pass the two digests by. */
    @Test
    void aCapWithRecutDigestsIsRefused() {
        Stark stark = Stark.of(Plonky3.recurrence(FIELD, 1), new FriParameters(1, 2, 0, 0, 0, 1, 8));
        List<FieldElement> rows = Plonky3.trace(FIELD, 1, 9);
        List<FieldElement> ends = Plonky3.publicValues(rows);
        StarkProof proof = stark.prove(Matrix.ofRows(scope.vector(FIELD, rows), 2), ends);
        List<Digest> cap = new ArrayList<>(proof.traceCap());
        cap.set(
                0,
                new Digest.Elements(cap.stream()
                        .limit(2)
                        .flatMap(digest -> ((Digest.Elements) digest).values().stream())
                        .toList()));
        cap.set(1, new Digest.Elements(List.of()));
        StarkProof recut = new StarkProof(
                9, cap, proof.quotientCap(), proof.local(), proof.next(), proof.quotientChunks(), proof.opening());
        assertFalse(stark.verify(recut, ends));
        assertRefused("a digest of 8 elements", () -> read(stark, recut.toJson()));

        Merkle merkle = Merkle.of(Poseidon2.BABY_BEAR_16).withCapHeight(2);
        Matrix matrix = Matrix.ofColumns(scope.random(FIELD, 16, 1), 1);
        MerkleTree tree = merkle.commit(matrix);
        List<Digest> damaged =
                List.of(cap.get(0), cap.get(1), tree.cap().get(2), tree.cap().get(3));
        assertFalse(merkle.verify(damaged, List.of(matrix.shape()), new long[] {15}, tree.open(15)));
        assertRefused(
                "would leave out a matrix",
                () -> merkle.verify(
                        tree.cap(), List.of(matrix.shape(), new Matrix.Shape(2, 1)), new long[] {15}, tree.open(15)));
    }

    /** p3-security's figures leave out the batching of 8 quotients, which takes log₂ 7 bits more. */
    @ParameterizedTest
    @CsvSource({"3,113,113", "16,106,103", "20,102,99", "24,98,95"})
    void securityIsThatOfTheWeakestRound(int logRows, int plonky3, int withBatching) {
        Air air = Plonky3.recurrence(FIELD, 1);
        assertEquals(
                plonky3,
                Fri.of(Poseidon2.BABY_BEAR_16, QUARTIC, FriParameters.DEFAULT)
                        .conjecturedSecurityBits(1L << logRows, 1));
        assertEquals(withBatching, Stark.of(air).conjecturedSecurityBits(1L << logRows));
        assertEquals(withBatching, Stark.of(air.withRows(1L << logRows)).conjecturedSecurityBits());
        assertEquals(93, Stark.of(air).conjecturedSecurityBits());
    }

    /** A degree of six needs more cosets than the extension has. */
    @ParameterizedTest
    @CsvSource({"1,1", "6,4", "2,13"})
    void theDefaultsProveAndLeaveNothingBehind(int power, int logRows) {
        Stark stark = Stark.of(Plonky3.recurrence(FIELD, power));
        List<FieldElement> rows = Plonky3.trace(FIELD, power, logRows);
        Matrix trace = Matrix.ofRows(scope.vector(FIELD, rows), 2);
        StarkProof proof = stark.prove(trace, Plonky3.publicValues(rows));
        long used = scope.engine().memoryInUse();
        assertEquals(proof, stark.prove(trace, Plonky3.publicValues(rows)));
        assertEquals(used, scope.engine().memoryInUse());
        assertTrue(stark.verify(proof, Plonky3.publicValues(rows)));
    }

    @Test
    void aBrokenTraceIsRefusedWithItsFirstRow() {
        Stark stark = Stark.of(Plonky3.recurrence(FIELD, 1), SMALL);
        List<FieldElement> rows = new ArrayList<>(Plonky3.trace(FIELD, 1, 4));
        List<FieldElement> publicValues = List.of(FIELD.zero(), FIELD.one(), FIELD.one());
        assertRefused(
                "row 15 breaks constraint 4, is_last * (right - x)",
                () -> stark.prove(Matrix.ofRows(scope.vector(FIELD, rows), 2), publicValues));
        rows.set(2 * 9 + 1, FIELD.zero());
        assertRefused(
                "row 8 breaks constraint 3",
                () -> stark.prove(Matrix.ofRows(scope.vector(FIELD, rows), 2), publicValues));
    }

    @ParameterizedTest
    @CsvSource({
        "a * b,uses 'b'",
        "a[2],only in the next",
        "p[1] * a,reads p[1]",
        "a^66,past the limit",
        "p - 1,reads no column"
    })
    void aWrongConstraintIsRefused(String constraint, String cause) {
        assertRefused(cause, () -> Air.of(FIELD, List.of("a"), List.of("p"), List.of(Expression.parse(constraint))));
    }

    /** Every number goes up by one, and past the modulus. Every list gains an item, and loses one. */
    @Test
    void everyChangeToAProofFailsCleanly() throws IOException {
        assumeTrue(deviceName.equals("cpu"));
        Stark stark = Stark.of(Plonky3.recurrence(FIELD, 3), SMALL);
        List<FieldElement> rows = Plonky3.trace(FIELD, 3, 4);
        List<FieldElement> publicValues = Plonky3.publicValues(rows);
        StarkProof proof = stark.prove(Matrix.ofRows(scope.vector(FIELD, rows), 2), publicValues);
        for (int i = 0; i < publicValues.size(); i++) {
            List<FieldElement> changed = new ArrayList<>(publicValues);
            changed.set(i, changed.get(i).add(FIELD.one()));
            assertFalse(stark.verify(proof, changed));
        }
        JsonNode json = new JsonMapper().readTree(proof.toJson());
        assertTrue(accepts(stark, json.toString(), publicValues));
        assertTrue(changeEach(json, FIELD, () -> assertFalse(accepts(stark, json.toString(), publicValues))) > 1000);
        assertFalse(accepts(stark, proof.toJson().replace("\"degree_bits\":4", "\"degree_bits\":40"), publicValues));
        assertRefused("larger or deeper", () -> read(stark, "[" + "0,".repeat(1 << 20) + "0]"));
        Random random = new Random(1);
        for (int trial = 0; trial < 2000; trial++) {
            StringBuilder text = new StringBuilder(proof.toJson());
            int at = random.nextInt(text.length());
            text.replace(
                    at,
                    at + random.nextInt(3),
                    List.of("[", "}", "\"", ",", "-", "e9", ".5", "null", "\0").get(random.nextInt(9)));
            // A marker's name is the only thing that may change unnoticed.
            assertTrue(
                    !accepts(stark, text.toString(), publicValues)
                            || read(stark, text.toString()).equals(proof),
                    text::toString);
        }
    }

    @Test
    void friOpensMatricesOfSeveralHeights() {
        Fri fri = Fri.of(Poseidon2.BABY_BEAR_16, QUARTIC, SMALL);
        List<Domain> domains =
                List.of(Domain.of(FIELD, 4), Domain.of(FIELD, 256).coset(FIELD.element(5)), Domain.of(FIELD, 32));
        List<FieldVector> coefficients = domains.stream()
                .map(domain -> scope.random(FIELD, 19 * domain.size(), domain.size()))
                .toList();
        List<Matrix> matrices = IntStream.range(0, 3)
                .mapToObj(i -> Matrix.ofColumns(coefficients.get(i).ntt(domains.get(i)), 19))
                .toList();
        Fri.Committed first = fri.commit(matrices.subList(0, 2), domains.subList(0, 2));
        Fri.Committed second = fri.commit(matrices.subList(2, 3), domains.subList(2, 3));
        List<FieldElement> points = List.of(QUARTIC.random(new Random(1)), QUARTIC.element(3));
        Fri.Opened opened = fri.open(
                scope,
                List.of(
                        new Fri.Request(first, List.of(points, points.subList(0, 1))),
                        new Fri.Request(second, List.of(points))),
                fri.challenger());
        assertTrue(fri.verify(opened.claims(), opened.proof(), fri.challenger()));

        List<FieldElement> shortest =
                opened.claims().getFirst().matrices().getFirst().values().getFirst();
        List<FieldElement> lastColumn = coefficients.getFirst().slice(18 * 4, 19 * 4).toList().stream()
                .map(QUARTIC::lift)
                .toList();
        assertEquals(Polynomial.of(QUARTIC, lastColumn).evaluate(points.getFirst()), shortest.getLast());
        assertEquals(opened.proof(), fri.proofFromPostcard(opened.proof().toPostcard()));
        assertEquals(
                matrices.get(1).extend(domains.get(1), 2).columns().toList(),
                first.extended().getLast().columns().toList());

        List<FieldElement> changed = new ArrayList<>(shortest);
        changed.set(0, shortest.getFirst().add(QUARTIC.one()));
        List<Fri.Evaluations> honest = opened.claims().getFirst().matrices();
        Fri.Evaluations wrong = new Fri.Evaluations(
                honest.getFirst().shape(),
                points,
                List.of(changed, honest.getFirst().values().getLast()));
        assertFalse(fri.verify(
                List.of(
                        new Fri.Claim(first.cap(), List.of(wrong, honest.getLast())),
                        opened.claims().getLast()),
                opened.proof(),
                fri.challenger()));
    }

    /** The prover here runs the protocol faithfully, on values that no polynomial of their degree has. */
    @Test
    void friRejectsValuesThatAreNoPolynomial() {
        for (int spoiled = 0; spoiled < 2; spoiled++) {
            Fri fri = Fri.of(Poseidon2.BABY_BEAR_16, QUARTIC, new FriParameters(1, 30, 0, 0, 0, 3, 0));
            List<Domain> domains = List.of(Domain.of(FIELD, 64), Domain.of(FIELD, 4));
            List<Matrix> extended = new ArrayList<>(domains.stream()
                    .map(domain -> Matrix.ofColumns(scope.random(FIELD, domain.size(), 1), 1)
                            .extend(domain, 2))
                    .toList());
            extended.set(
                    spoiled,
                    Matrix.ofColumns(
                            scope.random(FIELD, 2 * domains.get(spoiled).size(), 2), 1));
            Fri.Committed committed = new Fri.Committed(
                    fri.merkle(),
                    new Extensions(
                            extended, extended.stream().map(Matrix::shape).toList()));
            Fri.Opened opened = fri.open(
                    scope,
                    List.of(new Fri.Request(committed, Collections.nCopies(2, List.of(QUARTIC.element(3))))),
                    fri.challenger());
            assertFalse(fri.verify(opened.claims(), opened.proof(), fri.challenger()));
        }
    }

    @Test
    void aPointAmongTheCommittedOnesFailsCleanly() {
        Fri fri = Fri.of(Poseidon2.BABY_BEAR_16, QUARTIC, SMALL);
        Fri.Committed committed =
                fri.commit(List.of(Matrix.ofColumns(scope.random(FIELD, 8, 1), 1)), List.of(Domain.of(FIELD, 8)));
        Function<FieldElement, Fri.Opened> open = point ->
                fri.open(scope, List.of(new Fri.Request(committed, List.of(List.of(point)))), fri.challenger());
        FieldElement inside = QUARTIC.lift(FIELD.generator());
        assertRefused("one of the committed points", () -> open.apply(inside));
        Fri.Opened opened = open.apply(QUARTIC.one());
        Fri.Evaluations honest = opened.claims().getFirst().matrices().getFirst();
        Fri.Claim moved = new Fri.Claim(
                committed.cap(), List.of(new Fri.Evaluations(honest.shape(), List.of(inside), honest.values())));
        assertFalse(fri.verify(List.of(moved), opened.proof(), fri.challenger()));
    }

    /** Returns the number of changes. */
    static int changeEach(JsonNode node, PrimeField field, Runnable check) {
        if (node instanceof ArrayNode array && !array.isEmpty()) {
            array.add(array.get(0));
            check.run();
            array.remove(array.size() - 1);
            JsonNode last = array.remove(array.size() - 1);
            check.run();
            array.add(last);
            return 2
                    + IntStream.range(0, array.size())
                            .map(i -> change(array.get(i), value -> array.set(i, value), field, check))
                            .sum();
        }
        return List.copyOf(node.properties()).stream()
                .mapToInt(entry -> change(entry.getValue(), entry::setValue, field, check))
                .sum();
    }

    private static int change(JsonNode value, Consumer<JsonNode> replace, PrimeField field, Runnable check) {
        long[] steps = value.isNumber() ? new long[] {1, field.modulus().longValue()} : new long[0];
        for (long step : steps) {
            replace.accept(JsonNodeFactory.instance.numberNode(value.longValue() + step));
            check.run();
            replace.accept(value);
        }
        return steps.length + changeEach(value, field, check);
    }

    private static boolean accepts(Stark stark, String json, List<FieldElement> publicValues) {
        StarkProof proof;
        try {
            proof = read(stark, json);
        } catch (InvalidInputException _) {
            return false;
        }
        return stark.verify(proof, publicValues);
    }

    private static StarkProof read(Stark stark, String json) {
        try {
            return stark.proofFromJson(new ByteArrayInputStream(json.getBytes(UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Air air(PrimeField field, String columns, String publicNames, String... constraints) {
        return Air.of(
                field,
                List.of(columns.split(" ")),
                publicNames.isEmpty() ? List.of() : List.of(publicNames.split(" ")),
                Stream.of(constraints).map(Expression::parse).toList());
    }

    private static StarkProof proofFrom(Stark stark, Path file) throws IOException {
        try (InputStream stream = Files.newInputStream(file)) {
            return stark.proofFromPostcard(stream);
        }
    }
}

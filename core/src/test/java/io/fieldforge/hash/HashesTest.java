package io.fieldforge.hash;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fieldforge.InvalidInputException;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.reference.NaivePoseidon2;
import io.fieldforge.testing.PublicVectors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HashesTest extends OnEveryDevice {
    private static final List<String> BEARS = List.of("babybear", "koalabear");

    @Test
    void poseidon2GivesPlonky3sPermutations() {
        vectors("known-answers.json")
                .properties()
                .forEach(entry -> entry.getValue().properties().forEach(answer -> {
                    if (answer.getKey().startsWith("poseidon2_")) {
                        Field field = Catalogue.field(entry.getKey());
                        List<FieldElement> input =
                                elements(field, answer.getValue().get("input"));
                        List<FieldElement> output =
                                elements(field, answer.getValue().get("output"));
                        Poseidon2 permutation = Poseidon2.of(field, input.size());
                        assertEquals(output, permutation.permute(input));
                        assertEquals(
                                scope.vector(field, output).repeat(131).toList(),
                                permutation
                                        .permuteRows(scope.vector(field, input).repeat(131))
                                        .toList());
                    }
                }));
    }

    /** The first element of the answer in the Poseidon2 authors' repository, HorizenLabs/poseidon2. */
    @Test
    void aUsersOwnInstanceGivesItsAuthorsAnswer() {
        Poseidon2 permutation = Poseidon2.of(new Poseidon2.Parameters(
                Bn254.FR, 5, 8, 56, Stream.of(1, 1, 2).map(BigInteger::valueOf).toList()));
        FieldVector state = scope.vector(Bn254.FR, 0, 1, 2);
        assertEquals(
                "0x0bb61d24daca55eebcb1929a82650f328134334da98ea4f847f760054f4a3033",
                permutation.permuteRows(state).get(0).toString());
        assertNotEquals(
                permutation.permute(state.toList()),
                permutation
                        .withRoundConstants(permutation.roundConstants().reversed())
                        .permute(state.toList()));
        assertRefused(
                "no factor of p - 1",
                () -> new Poseidon2.Parameters(
                        Bn254.FR, 3, 8, 56, permutation.parameters().diagonal()));
    }

    /** Short primes have arithmetic of their own, on signed values and with shifts for halves. */
    @ParameterizedTest
    @CsvSource({"97, 5", "65537, 3", "2013265921, 7", "2147483647, 5"})
    void anInstanceOverAShortPrimeEqualsTheReference(BigInteger p, int degree) {
        PrimeField field = PrimeField.of(p);
        BigInteger half = BigInteger.TWO.modInverse(p);
        List<BigInteger> diagonal = List.of(half, half.negate(), half.pow(5).negate(), BigInteger.valueOf(11));
        Poseidon2 permutation = Poseidon2.of(new Poseidon2.Parameters(field, degree, 4, 3, diagonal));
        NaivePoseidon2 reference = new NaivePoseidon2(
                p,
                degree,
                4,
                permutation.roundConstants(),
                permutation.parameters().diagonal());
        List<FieldElement> states = Stream.concat(
                        Stream.of(0, -1).flatMap(edge -> Collections.nCopies(4, field.element(edge)).stream()),
                        scope.random(field, 4 * 500, 1).toList().stream())
                .toList();
        assertEquals(
                states.stream()
                        .map(FieldElement::toBigInteger)
                        .gather(Gatherers.windowFixed(4))
                        .flatMap(state -> reference.permute(state).stream())
                        .map(field::element)
                        .toList(),
                permutation.permuteRows(scope.vector(field, states)).toList());
    }

    /** The hashes of 1, 2, ..., from circomlib 2.0.5's circuit. */
    @ParameterizedTest
    @CsvSource({
        "1,18586133768512220936620570745912940619677854269274689475585506675881198879027",
        "2,7853200120776062878684798364095072458815029376092732009249414926327459813530",
        "3,6542985608222806190361240322586112750744169038454362455181422643027100751666",
        "4,18821383157269793795438455681495246036402687001665670618754263018637548127333",
        "5,6183221330272524995739186171720101788151706631170188140075976616310159254464",
        "6,20400040500897583745843009878988256314335038853985262692600694741116813247201",
        "7,12748163991115452309045839028154629052133952896122405799815156419278439301912",
        "8,18604317144381847857886385684060986177838410221561136253933256952257712543953",
        "9,13589767895268936107593642967621470491511464502761040466226072462545218539640",
        "10,3657500514307717306974218405144578736633140001277925127187636780142269815841",
        "11,3572015662710076994097916907865950486270383304442561406230608893458731714472",
        "12,2501997477381648492950318384533644783248002172679259592360114615426357826485",
        "13,7041832639553862712666971417715061873827921493498355005117622707743491651590",
        "14,8354478399926161176778659061636406690034081872658507739535256090879947077494",
        "15,4203130618016961831408770638653325366880478848856764494148034853759773445968",
        "16,9989051620750914585850546081941653841776809718687451684622678807385399211877"
    })
    void poseidonGivesCircomlibsHashes(int inputs, BigInteger expected) {
        FieldVector row =
                scope.vector(Bn254.FR, LongStream.rangeClosed(1, inputs).toArray());
        assertEquals(expected, Poseidon.of(inputs).hash(row.toList()).toBigInteger());
        assertEquals(
                Collections.nCopies(19, Bn254.FR.element(expected)),
                Poseidon.of(inputs).hashRows(row.repeat(19)).toList());
    }

    @Test
    void hashesOfBytesAreRightAroundEveryBlocksEnd() throws NoSuchAlgorithmException {
        assertEquals(
                "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470",
                HexFormat.of().formatHex(ByteHash.KECCAK_256.hash(new byte[0])));
        Random random = new Random(1);
        for (int length : new int[] {1, 2, 3, 4, 55, 56, 63, 64, 65, 119, 120, 135, 136, 137, 271, 272, 1000}) {
            byte[] messages = new byte[3 * length];
            random.nextBytes(messages);
            byte[] last = Arrays.copyOfRange(messages, 2 * length, 3 * length);
            assertArrayEquals(
                    MessageDigest.getInstance("SHA-256").digest(last),
                    Arrays.copyOfRange(ByteHash.SHA_256.hashAll(scope, messages, length), 64, 96));
            assertArrayEquals(
                    ByteHash.KECCAK_256.hash(last),
                    Arrays.copyOfRange(ByteHash.KECCAK_256.hashAll(scope, messages, length), 64, 96));
        }
    }

    @Test
    void treesAndOpeningsArePlonky3s() {
        for (String name : BEARS) {
            Field field = Catalogue.field(name);
            for (String kind : List.of("single", "mixed", "mixed_cap1", "unsorted_equal_heights")) {
                JsonNode answer = vectors("known-answers.json").get(name).get("merkle_" + kind);
                Merkle merkle = Merkle.of(Poseidon2.of(field, 16))
                        .withCapHeight(answer.get("cap_height").intValue());
                Matrix[] matrices = matrices(
                        field,
                        answer.get("heights_widths")
                                .valueStream()
                                .flatMap(JsonNode::valueStream)
                                .mapToInt(JsonNode::intValue)
                                .toArray());
                MerkleTree tree = merkle.commit(matrices);
                long[] indices = answer.at("/multi_opening/indices")
                        .valueStream()
                        .mapToLong(JsonNode::longValue)
                        .toArray();
                Merkle.Opening expected = new Merkle.Opening(
                        answer.at("/multi_opening/rows")
                                .valueStream()
                                .map(rows -> rows.valueStream()
                                        .map(row -> elements(field, row))
                                        .toList())
                                .map(Merkle.Query::new)
                                .toList(),
                        digests(field, answer.at("/multi_opening/sibling_hashes")));
                assertEquals(digests(field, answer.get("cap")), tree.cap());
                assertEquals(expected, tree.open(indices));
                assertTrue(merkle.verify(
                        tree.cap(), Stream.of(matrices).map(Matrix::shape).toList(), indices, expected));
            }
            JsonNode keccak = vectors("known-answers.json").get(name).get("merkle_keccak256");
            assertEquals(
                    List.of(new Digest.Bytes(
                            keccak.at("/mixed_16x5_8x2_4x9/root_hex").asText())),
                    Merkle.of(ByteHash.KECCAK_256)
                            .commit(matrices(field, 16, 5, 8, 2, 4, 9))
                            .cap());
        }
    }

    @Test
    void anOpeningWithAnyValueChangedIsRejected() {
        Map<Merkle, Field> kinds = Map.of(
                Merkle.of(Poseidon2.GOLDILOCKS_12), SmallFields.GOLDILOCKS,
                Merkle.of(ByteHash.SHA_256).withCapHeight(2), Bn254.FR,
                Merkle.of(ByteHash.KECCAK_256), PrimeField.of(BigInteger.valueOf(65_537)),
                Merkle.ofPoseidon(), Bn254.FR);
        long[] indices = {300, 5, 4, 300};
        kinds.forEach((merkle, field) -> {
            Matrix[] matrices = matrices(field, 4, 1, 512, 1, 512, 1);
            List<Matrix.Shape> shapes = Stream.of(matrices).map(Matrix::shape).toList();
            MerkleTree tree = merkle.commit(matrices);
            Merkle.Opening opening = tree.open(indices);
            assertTrue(merkle.verify(tree.cap(), shapes, indices, opening));
            for (int place = 0; place < indices.length * shapes.size(); place++) {
                List<Merkle.Query> rows = opening.queries().stream()
                        .map(Merkle.Query::rows)
                        .map(own -> new Merkle.Query(new ArrayList<>(own)))
                        .toList();
                rows.get(place / shapes.size()).rows().set(place % shapes.size(), List.of(field.element(-1)));
                assertFalse(merkle.verify(tree.cap(), shapes, indices, new Merkle.Opening(rows, opening.siblings())));
            }
            assertFalse(merkle.verify(
                    tree.cap(),
                    shapes,
                    indices,
                    new Merkle.Opening(opening.queries(), opening.siblings().reversed())));
            assertFalse(merkle.verify(tree.cap(), shapes, indices, new Merkle.Opening(opening.queries(), List.of())));
            assertFalse(merkle.verify(tree.cap(), shapes, new long[] {301, 5, 4, 301}, opening));
            assertRefused("no row 512", () -> tree.open(512));
        });
    }

    /** A sponge without padding cannot tell these rows apart, so the verifier's width must. */
    /** The check on the host hashes each opened row by itself. */
    @ParameterizedTest
    @CsvSource({"64, 13", "512, 3", "64, 1100", "2, 70000"})
    void aTreeOfBytesTakesRowsAndColumnsAlike(int height, int width) {
        Merkle merkle = Merkle.of(ByteHash.SHA_256);
        long[] all = LongStream.range(0, height).toArray();
        for (PrimeField field : List.of(SmallFields.BABY_BEAR, SmallFields.GOLDILOCKS)) {
            FieldVector columns = scope.random(field, (long) height * width, 1);
            Matrix matrix = Matrix.ofColumns(columns, width);
            MerkleTree tree = merkle.commit(matrix);
            assertTrue(merkle.verify(tree.cap(), List.of(matrix.shape()), all, tree.open(all)));
            assertEquals(
                    tree.cap(),
                    merkle.commit(Matrix.ofRows(columns.transpose(width, height), width))
                            .cap());
        }
    }

    @Test
    void theVerifierFixesTheWidth() {
        Merkle merkle = Merkle.of(Poseidon2.BABY_BEAR_16);
        MerkleTree narrow = merkle.commit(Matrix.ofRows(scope.vector(SmallFields.BABY_BEAR, 1), 1));
        MerkleTree wide = merkle.commit(Matrix.ofRows(scope.vector(SmallFields.BABY_BEAR, 1, 0), 2));
        assertEquals(narrow.cap(), wide.cap());
        assertFalse(merkle.verify(narrow.cap(), List.of(new Matrix.Shape(1, 1)), new long[] {0}, wide.open(0)));
    }

    @Test
    void theChallengerTakesPlonky3sSteps() {
        for (String name : BEARS) {
            Field field = Catalogue.field(name);
            Challenger challenger = new Challenger(Poseidon2.of(field, 16));
            for (JsonNode step : vectors("known-answers.json").at("/" + name + "/challenger/steps")) {
                JsonNode result = step.path("result");
                switch (step.get("op").asText()) {
                    case "observe" -> challenger.absorb("", elements(field, step.get("values")));
                    case "sample" -> assertEquals(field.element(result.longValue()), challenger.sample(field));
                    case "sample_ext" ->
                        assertEquals(
                                elements(field, result),
                                challenger
                                        .challenge("", Catalogue.field(name + 4))
                                        .coefficients());
                    case "sample_bits" ->
                        assertEquals(
                                result.longValue(),
                                challenger.sampleBits(step.get("bits").intValue()));
                    default ->
                        assertEquals(
                                field.element(result.longValue()),
                                challenger.proveWork(scope, step.get("bits").intValue()));
                }
            }
        }
    }

    /** From a height and a width for each. Every other one lies by columns. */
    private Matrix[] matrices(Field field, int... sizes) {
        return IntStream.range(0, sizes.length / 2)
                .mapToObj(k -> {
                    int width = sizes[2 * k + 1];
                    FieldVector rows = scope.vector(
                            field,
                            LongStream.range(0, (long) sizes[2 * k] * width)
                                    .map(i -> {
                                        long r = i / width;
                                        long c = i % width;
                                        return 1000L * k + 17 * r * r + 5 * r * c + 3 * c + r + 1;
                                    })
                                    .toArray());
                    return k % 2 == 0
                            ? Matrix.ofRows(rows, width)
                            : Matrix.ofColumns(rows.transpose(sizes[2 * k], width), width);
                })
                .toArray(Matrix[]::new);
    }

    private static JsonNode vectors(String name) {
        try {
            return new JsonMapper()
                    .readTree(PublicVectors.unpacked("plonky3-vectors")
                            .resolve(name)
                            .toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<FieldElement> elements(Field field, JsonNode integers) {
        return integers.valueStream()
                .map(value -> field.element(value.bigIntegerValue()))
                .toList();
    }

    private static List<Digest> digests(Field field, JsonNode lists) {
        return lists.valueStream()
                .<Digest>map(list -> new Digest.Elements(elements(field, list)))
                .toList();
    }

    @Test
    void treesThatAreOpenedTogetherGiveWhatEachGivesAlone() {
        Merkle merkle = Merkle.of(Poseidon2.BABY_BEAR_16);
        Matrix tall = Matrix.ofColumns(scope.random(SmallFields.BABY_BEAR, 3 * 64, 1), 3);
        Matrix single = Matrix.ofRows(scope.random(SmallFields.BABY_BEAR_4, 2, 2), 2);
        MerkleTree both = merkle.commit(tall, single);
        try (MerkleTree shared = merkle.commit(Matrix.ofRows(scope.random(SmallFields.BABY_BEAR, 5, 3), 5))
                .share()) {
            long[] rows = {63, 5, 63};
            List<Merkle.Opening> openings =
                    MerkleTree.openAll(scope, List.of(new MerkleTree.Rows(shared, 0), new MerkleTree.Rows(both, rows)));
            assertEquals(List.of(shared.open(0), both.open(rows)), openings);
            assertTrue(merkle.verify(both.cap(), List.of(tall.shape(), single.shape()), rows, openings.getLast()));
        }
        MerkleTree other = Merkle.of(ByteHash.SHA_256).commit(tall);
        assertThrows(
                InvalidInputException.class,
                () -> MerkleTree.openAll(scope, List.of(new MerkleTree.Rows(both, 0), new MerkleTree.Rows(other, 0))));
    }
}

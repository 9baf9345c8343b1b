package io.fieldforge.tensor.model;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.IntegerRange;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.Transcript;
import io.fieldforge.tensor.CheatingChannel;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.Table;
import io.fieldforge.tensor.Tensor;
import io.fieldforge.tensor.TensorTestBase;
import io.fieldforge.tensor.argument.Lookups;
import io.fieldforge.tensor.argument.ProofReader;
import io.fieldforge.tensor.argument.ProofWriter;
import io.fieldforge.tensor.argument.Values;
import io.fieldforge.testing.Machine;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Proofs that are changed afterwards, and provers that cheat. */
class SoundnessTest extends TensorTestBase {
    private static final Shape SHAPE = Shape.of(2, 3);
    private static final Layer X = Layer.input(SHAPE, 4);
    private static final Layer DENSE =
            X.matmul(Layer.weights("w", Shape.of(3, 3), 3)).rescale(3, 4);
    private static final Model SMALL =
            Model.of(Bn254.G1, DENSE.apply(Table.relu(4)).mul(X).reshape(Shape.of(3, 2)));
    private static final HostTensor INPUT = HostTensor.of(SHAPE, 1, -8, 7, 3, 0, -2);
    private static final HostTensor WEIGHTS = HostTensor.of(Shape.of(3, 3), 1, 2, 3, -4, -3, -2, -1, 0, 1);

    /** It changes some tensors, computes the rest from them, and counts only the entries that are in their tables. */
    private static final class Cheat extends Witness {
        private final BiFunction<Layer, HostTensor, HostTensor> change;

        Cheat(Scope scope, Function<Layer, Tensor> given, BiFunction<Layer, HostTensor, HostTensor> change) {
            super(
                    scope,
                    layer -> change.apply(layer, given.apply(layer).toHost()).in(scope));
            this.change = change;
        }

        @Override
        Tensor compute(Layer layer) {
            Tensor honest;
            try {
                honest = super.compute(layer);
            } catch (InvalidInputException | ArithmeticException _) {
                honest = HostTensor.generate(layer.shape(), _ -> 0).in(scope());
            }
            return change.apply(layer, honest.toHost()).in(scope());
        }

        @Override
        void requireInRange(Layer layer, String subject) {}

        @Override
        Values multiplicities(Lookups lookups, Table table, IntFunction<List<Values>> columns) {
            return lookups.multiplicities(scope(), table, index -> {
                FieldVector entries =
                        columns.apply(index).getFirst().toMultilinear().values();
                Set<FieldElement> rows = LongStream.of(
                                table.columns().getFirst().toLongs())
                        .mapToObj(entries.field()::element)
                        .collect(Collectors.toSet());
                List<FieldElement> kept = entries.toList().stream()
                        .map(entry ->
                                rows.contains(entry) ? entry : entries.field().zero())
                        .toList();
                return List.of(Values.of(Multilinear.of(scope().vector(entries.field(), kept))));
            });
        }
    }

    @Test
    void theStoredProofOfVersionOneIsStillMadeAndAccepted() throws IOException {
        byte[] commitment = stored("commitment.bin");
        byte[] proof = stored("proof.bin");
        SMALL.verifier(commitment).requireValid(INPUT, HostTensor.of(Shape.of(3, 2), 3, -24, 21, 3, 0, -2), proof);
        try (ModelProver prover = SMALL.prover(scope.engine(), _ -> WEIGHTS)) {
            assertArrayEquals(commitment, prover.commitment());
            assertArrayEquals(proof, prover.prove(INPUT).proof());
        }
    }

    /** A value has 32 bytes, so each is changed at least once. */
    @Test
    void everyChangedValueFailsCleanly() {
        try (ModelProver prover = SMALL.prover(scope.engine(), _ -> WEIGHTS)) {
            Inference inference = prover.prove(INPUT);
            HostTensor output = inference.output();
            ModelVerifier verifier = SMALL.verifier(prover.commitment());
            assertTrue(verifier.verify(INPUT, output, inference.proof()));
            damaged(inference.proof()).forEach(proof -> assertFalse(verifier.verify(INPUT, output, proof)));
            damaged(prover.commitment())
                    .forEach(commitment -> assertThrows(InvalidInputException.class, () -> SMALL.verifier(commitment)));
            for (int place = 0; place < 6; place++) {
                assertFalse(verifier.verify(with(INPUT, place, INPUT.get(place) ^ 1), output, inference.proof()));
                assertFalse(verifier.verify(INPUT, with(output, place, output.get(place) ^ 1), inference.proof()));
            }
            assertFalse(verifier.verify(INPUT, HostTensor.of(SHAPE, output.toLongs()), inference.proof()));
            try (ModelProver other = SMALL.prover(scope.engine(), _ -> with(WEIGHTS, 8, 0))) {
                assertFalse(SMALL.verifier(other.commitment()).verify(INPUT, output, inference.proof()));
            }
        }
    }

    /** Each tensor in turn gets another entry, and all that follows it is computed again. The entry is one whose key is masked. */
    @Test
    void noTensorOfAModelCanBeChanged() {
        Layer attended = DENSE.apply(Table.relu(4)).attention(X, DENSE, 1, 1, Layer.Mask.CAUSAL);
        Model model = Model.of(Bn254.G1, attended.mul(X).reshape(Shape.of(3, 2)));
        assertTrue(accepts(model, INPUT, (_, tensor) -> tensor));
        List<Layer> tensors = new ArrayList<>(model.circuit().layers());
        tensors.removeAll(model.circuit().layersOf(Operation.Lookup.class));
        tensors.removeAll(model.circuit().layersOf(Operation.Weights.class));
        // A proof never reads a product that must be zero, but only its factors.
        model.circuit().layers().stream()
                .filter(layer -> layer.operation() == Operation.Plain.ZERO)
                .forEach(zero -> {
                    tensors.remove(zero);
                    tensors.removeAll(zero.operands());
                });
        assertTrue(tensors.size() > 50, "" + tensors.size());
        for (Layer target : tensors) {
            int place = target.shape().size() > 1 ? 1 : 0;
            assertFalse(
                    accepts(
                            model,
                            INPUT,
                            (layer, tensor) -> layer == target ? with(tensor, place, tensor.get(place) + 1) : tensor),
                    tensors.indexOf(target) + " " + target);
        }
    }

    /** The last value of a proof is a point, and before the two last points come two elements. */
    @Test
    void aValueHasOneEncodingAndASumcheckOneShape() {
        try (ModelProver prover = SMALL.prover(scope.engine(), _ -> WEIGHTS)) {
            Inference inference = prover.prove(INPUT);
            ModelVerifier verifier = SMALL.verifier(prover.commitment());
            byte[] proof = inference.proof().clone();
            int element = proof.length - 3 * 32;
            byte[] raised = new BigInteger(1, proof, element, 32)
                    .add(Bn254.FR.modulus())
                    .toByteArray();
            System.arraycopy(raised, raised.length - 32, proof, element, 32);
            assertRefused("modulus", () -> verifier.requireValid(INPUT, inference.output(), proof));
        }
        SumOfProducts sum = SumOfProducts.innerProduct(Bn254.FR);
        ProofWriter writer = new ProofWriter(scope, Bn254.FR, Transcript.sha256(""));
        writer.sumcheck(
                sum, 1, Bn254.FR.zero(), () -> Collections.nCopies(2, Multilinear.of(scope.zeros(Bn254.FR, 2))));
        byte[] endless = writer.toBytes();
        Arrays.fill(endless, 5, 9, (byte) -1);
        BiFunction<byte[], Integer, Sumcheck.Claims> read =
                (bytes, variables) -> new ProofReader(bytes, Bn254.FR, Transcript.sha256(""))
                        .sumcheck(sum, variables, Bn254.FR.zero(), List::of);
        assertEquals(1, read.apply(writer.toBytes(), 1).point().size());
        assertRefused("sumcheck fails", () -> read.apply(writer.toBytes(), 2));
        assertRefused("ends too early", () -> read.apply(endless, 1));
    }

    @Test
    void everyPartOfTheStatementChangesTheChallenges() {
        Model otherTable = Model.of(
                Bn254.G1,
                DENSE.apply(Table.of(IntegerRange.signed(4), x -> x == -8 ? 1 : Math.max(x, 0)))
                        .mul(X)
                        .reshape(Shape.of(3, 2)));
        byte[] commitment = {1};
        HostTensor other = with(INPUT, 5, 0);
        assertEquals(
                6,
                Stream.of(
                                SMALL.transcript(commitment, INPUT, INPUT),
                                SMALL.transcript(new byte[] {2}, INPUT, INPUT),
                                SMALL.transcript(commitment, other, INPUT),
                                SMALL.transcript(commitment, INPUT, other),
                                SMALL.transcript(commitment, INPUT, HostTensor.of(Shape.of(3, 2), INPUT.toLongs())),
                                otherTable.transcript(commitment, INPUT, INPUT))
                        .map(transcript -> transcript.challenge("first", Bn254.FR))
                        .distinct()
                        .count());
    }

    @Test
    void aRemainderAsLargeAsTheDivisorIsRejected() {
        Model model = Model.of(Bn254.G1, Layer.input(Shape.of(1), 20).rescale(16));
        HostTensor input = HostTensor.of(Shape.of(1), 1 << 15);
        assertTrue(accepts(model, input, (_, tensor) -> tensor));
        assertFalse(accepts(
                model,
                input,
                (layer, tensor) -> layer.operation() instanceof Operation.Hint ? with(tensor, 0, 0) : tensor));
    }

    @Test
    void aQuotientPastItsBitsIsRejected() {
        Model model = Model.of(Bn254.G1, Layer.input(Shape.of(1), 10).rescale(2, 4));
        assertTrue(accepts(model, HostTensor.of(Shape.of(1), 29), (_, tensor) -> tensor));
        assertFalse(accepts(model, HostTensor.of(Shape.of(1), 30), (_, tensor) -> tensor));
    }

    @Test
    void weightsOtherThanTheCommittedOnesAreRejected() {
        AtomicInteger uses = new AtomicInteger();
        assertFalse(accepts(
                SMALL,
                INPUT,
                (layer, tensor) -> layer.operation() instanceof Operation.Weights && uses.getAndIncrement() > 0
                        ? with(tensor, 0, 0)
                        : tensor));
        assertRefused(
                "not in its table",
                () -> accepts(
                        SMALL,
                        INPUT,
                        (layer, tensor) ->
                                layer.operation() instanceof Operation.Weights ? with(tensor, 0, 4) : tensor));
    }

    private boolean accepts(Model model, HostTensor input, BiFunction<Layer, HostTensor, HostTensor> change) {
        try (ModelProver prover =
                new ModelProver(model, scope.engine(), _ -> WEIGHTS, (own, given) -> new Cheat(own, given, change))) {
            Inference inference = prover.prove(input, CheatingChannel::new);
            return model.verifier(prover.commitment()).verify(input, inference.output(), inference.proof());
        }
    }

    private static Stream<byte[]> damaged(byte[] bytes) {
        return Stream.concat(
                IntStream.of(0, 4, 5, bytes.length / 2, bytes.length - 1, bytes.length + 1)
                        .mapToObj(length -> Arrays.copyOf(bytes, length)),
                IntStream.range(0, bytes.length)
                        .filter(i -> i < 5 || i % 7 == 0)
                        .mapToObj(i -> {
                            byte[] changed = bytes.clone();
                            changed[i] ^= (byte) (1 << i % 8);
                            return changed;
                        }));
    }

    private static byte[] stored(String name) throws IOException {
        return Files.readAllBytes(Machine.root().resolve("cli/src/test/resources/format-1/model-" + name));
    }
}

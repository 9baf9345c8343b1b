package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.Samples;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.SumcheckProver;
import io.fieldforge.poly.VariableOrder;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Uses that once went wrong, each with its right result. */
@Tag("slow")
class LibraryFaultsTest extends OnEveryDevice {
    private static final PrimeField FR = Bls12381.FR;

    @Test
    void tidyLeavesWhatAnOlderObjectNowOwns() {
        Polynomial onDevice = Polynomial.of(scope.vector(FR, 1, 1));
        Polynomial onHost = Polynomial.constant(FR.element(2));
        long before = engine.memoryInUse();
        scope.tidy(() -> scope.tidy(() -> {
                    Polynomial inner = Polynomial.of(scope.vector(FR, 1, 1));
                    onDevice.mulInPlace(inner);
                    onHost.mulInPlace(inner);
                    inner.mulInPlace(inner);
                    return scope.zeros(FR, 1);
                }))
                .close();
        assertEquals("1 + 2*X + X^2", onDevice.toString());
        assertEquals("2 + 2*X", onHost.toString());
        assertEquals(before + (1 + 2) * 32, engine.memoryInUse(), "the inner polynomial is freed");
    }

    @Test
    void aSumcheckRoundCanRunInsideTidy() {
        Multilinear table = Multilinear.of(scope.random(FR, 16, 1));
        List<FieldElement> point = scope.random(FR, 4, 2).toList();
        try (SumcheckProver prover = new SumcheckProver(
                SumOfProducts.innerProduct(FR), List.of(table, table), VariableOrder.FIRST_TO_LAST)) {
            point.forEach(challenge -> scope.tidy(() -> {
                prover.bind(challenge);
                return scope.zeros(FR, 1);
            }));
            assertEquals(
                    Naive.polynomials(FR).evaluateMultilinear(Naive.of(table.values()), Naive.integers(point)),
                    prover.finalValues().getFirst().toBigInteger());
        }
    }

    @Test
    void theDefaultRootsOfEqualFieldsDoNotMix() {
        PrimeField bare = PrimeField.of(FR.modulus());
        Domain ofFive = Domain.of(bare, 1024);
        Domain ofSeven = Domain.of(FR, 1024);
        assertNotEquals(ofFive, ofSeven);
        FieldVector x = scope.random(FR, 1024, 1);
        assertRefused("Domain.ofRoot", () -> x.ntt(ofFive).inverseNtt(ofSeven));
        assertRefused(
                "Domain.ofRoot",
                () -> x.ntt(ofSeven).mul(x.copy().nttInPlace(ofFive)).inverseNtt(ofSeven));
        assertRefused("Domain.ofRoot", () -> x.inverseNtt(ofSeven).ntt(ofFive.coset(FR.element(3))));

        assertTrue(x.ntt(ofFive)
                .inverseNtt(ofFive)
                .ntt(ofSeven)
                .inverseNtt(ofSeven)
                .contentEquals(x));
        FieldVector meant = x.ntt(ofFive).inverseNtt(Domain.ofRoot(ofSeven.root(), 1024));
        assertTrue(
                meant.ntt(Domain.of(bare.withGenerator(bare.element(7)), 1024)).contentEquals(x.ntt(ofFive)));
    }

    @Test
    void aRefusedSizeNamesTheLargest() {
        assertRefused("the largest in babybear is 2^27", () -> Domain.of(SmallFields.BABY_BEAR, 3));
        assertRefused("2^1 = 2", () -> Domain.of(Bn254.FP, 4));
        assertRefused("2^1 = 2", () -> Domain.ofRoot(Bn254.FP.element(-1), 4));
    }

    @Test
    void concurrentJobsWaitForMemory() throws Exception {
        Domain domain = Domain.of(Bn254.FR, 1 << 14);
        FieldVector x = scope.random(Bn254.FR, domain.size(), 1);
        byte[] input = x.toBytes(Encoding.BIG_ENDIAN);
        byte[] expected = x.ntt(domain).toBytes(Encoding.BIG_ENDIAN);
        try (Engine small = Engine.builder()
                        .device(engine.device())
                        .memoryBudget(1 << 20)
                        .open();
                ExecutorService threads = Executors.newFixedThreadPool(16)) {
            Callable<byte[]> job = () -> {
                byte[] output = new byte[input.length];
                DeviceGroup.of(List.of(small))
                        .ntt(MemorySegment.ofArray(output), MemorySegment.ofArray(input), Encoding.BIG_ENDIAN, domain);
                return output;
            };
            for (Future<byte[]> output : threads.invokeAll(Collections.nCopies(16, job))) {
                assertArrayEquals(expected, output.get());
            }
        }
    }

    @Test
    void anMsmCountsItsWorkAndKeepsToTheBudget() {
        int terms = 1 << 13;
        long input = terms * (64L + 32);
        try (Engine small = Engine.builder()
                .device(engine.device())
                .memoryBudget(input + (1 << 19))
                .open()) {
            Scope own = small.scope();
            PointVector points =
                    own.points(Bn254.G1, List.of(Bn254.G1.generator())).repeat(terms);
            FieldVector scalars = own.random(Bn254.FR, terms, 1);
            BigInteger sum = Naive.of(scalars).stream().reduce(BigInteger.ZERO, BigInteger::add);
            small.takePeakMemory();
            assertEquals(Naive.multiple(Bn254.G1, sum), Naive.of(points.msm(scalars)));
            assertTrue(small.takePeakMemory() > input + 10_000);
        }
    }

    @Test
    void sharedVectorsServeCallsThatNeedNoScope() {
        Point g = Bls12381.G1.generator();
        try (FieldVector shared = scope.vector(FR, 3, 4).share();
                Bases bases = engine.bases(Bls12381.G1, List.of(g));
                PointVector rows = bases.msmBatch(shared)) {
            assertEquals(List.of(g.mul(3), g.mul(4)), rows.toList());
            assertEquals(FR.element(5), Multilinear.of(shared).evaluate(List.of(FR.element(2))));
        }
    }

    @Test
    void aPieceMayReturnNull() {
        assertEquals(Arrays.asList(null, 1), DeviceGroup.of(List.of(engine)).map(2, (_, i) -> i == 0 ? null : i));
    }

    @Test
    void closedThingsCanBePrinted() {
        FieldVector vector = scope.vector(FR, 1, 2);
        Polynomial polynomial = Polynomial.of(vector);
        scope.close();
        assertEquals("closed polynomial over bls12-381-fr", polynomial.toString());
        assertEquals("vector of 2 elements of bls12-381-fr", vector.toString());
    }

    @Test
    void aProfileHasTheArithmetic() {
        FieldVector x = scope.random(FR, 64, 1);
        PointVector points = scope.multiples(Bls12381.G1.generator(), x.slice(0, 2));
        Set<String> steps = engine.profile(
                        () -> points.msm(x.mul(x).ntt(Domain.of(FR, 64)).slice(0, 2)))
                .keySet();
        assertTrue(
                steps.containsAll(List.of("combine", "ntt_pass"))
                        && steps.stream().anyMatch(step -> step.startsWith("msm")),
                steps::toString);
    }

    /** The layout of EIP-2537: 16 zero bytes before each coordinate, and c0 before c1. */
    @Test
    void theLayoutOfTheBlsPrecompilesIsPadded() {
        for (Curve curve : List.of(Bls12381.G1, Bls12381.G2)) {
            byte[] expected = HexFormat.of()
                    .parseHex(Naive.of(curve.generator()).stream()
                            .map("%0128x"::formatted)
                            .collect(Collectors.joining()));
            assertArrayEquals(expected, curve.generator().toBytes(Encoding.EIP_2537));
            assertEquals(curve.generator(), curve.fromBytes(expected, Encoding.EIP_2537));
            assertTrue(curve.fromBytes(new byte[expected.length], Encoding.EIP_2537)
                    .isInfinity());
            expected[15] = 1;
            assertRefused("past the modulus", () -> curve.fromBytes(expected, Encoding.EIP_2537));
        }
        byte[] two =
                Samples.concat(Collections.nCopies(2, Bls12381.G1.generator().toBytes(Encoding.EIP_2537)));
        assertArrayEquals(two, scope.points(Bls12381.G1, two, Encoding.EIP_2537).toBytes(Encoding.EIP_2537));
        two[128 + 64] = 1;
        assertRefused("at index 1", () -> scope.points(Bls12381.G1, two, Encoding.EIP_2537));
        assertEquals(32, FR.byteLength(Encoding.EIP_2537));
    }
}

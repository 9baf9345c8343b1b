package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fieldforge.Naive;
import io.fieldforge.OnEveryKernelDevice;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Past 2³¹ bytes and 2³¹ elements. These need a GPU of 60 GiB, and 40 GiB on the host. */
class LargeJobsTest extends OnEveryKernelDevice {
    private static final PrimeField FIELD = Bls12381.FR;
    private static final Encoding ENCODING = Encoding.MONTGOMERY;

    @BeforeEach
    void needsALargeGpu() {
        assumeTrue(engine.device().isGpu() && engine.memoryBudget() >= 60L << 30, "needs a GPU of 60 GiB");
    }

    @Test
    void anMsmOf2To27MatchesItsLogarithmAlsoUnderABudget() {
        FieldVector logs = scope.random(FIELD, 1 << 27, 1);
        PointVector points = scope.points(Bls12381.G1, List.of()).pad(logs.length());
        for (long from = 0; from < logs.length(); from += 1 << 24) {
            try (PointVector part = scope.multiples(Bls12381.G1.generator(), logs.slice(from, from + (1 << 24)))) {
                points.slice(from, from + (1 << 24)).setInPlace(part);
            }
        }
        List<BigInteger> expected =
                Naive.multiple(Bls12381.G1, logs.innerProduct(logs).toBigInteger());
        assertEquals(expected, Naive.of(points.msm(logs)));
        try (Arena arena = Arena.ofShared();
                Engine small = withFourGibibytes()) {
            MemorySegment pointBytes = arena.allocate(96 * logs.length());
            MemorySegment scalarBytes = arena.allocate(32 * logs.length());
            points.copyTo(pointBytes, ENCODING);
            logs.copyTo(scalarBytes, ENCODING);
            assertEquals(
                    expected,
                    Naive.of(DeviceGroup.of(List.of(small))
                            .msm(Bls12381.G1, pointBytes, ENCODING, scalarBytes, ENCODING)));
        }
    }

    /** The transform of the powers of g is (gⁿ − 1)/(g·wⁱ − 1). */
    @Test
    void anNttOf2To28MatchesItsClosedFormAlsoUnderABudget() {
        Domain domain = Domain.of(FIELD, 1 << 28);
        FieldElement g = FIELD.random(random);
        FieldVector values = scope.powers(FIELD.one(), g, domain.size());
        try (Arena arena = Arena.ofShared();
                Engine small = withFourGibibytes()) {
            MemorySegment source = arena.allocate(32 * domain.size());
            MemorySegment target = arena.allocate(32 * domain.size());
            values.copyTo(source, ENCODING);
            values.nttInPlace(domain);
            DeviceGroup.of(List.of(small)).ntt(target, source, ENCODING, domain);
            try (FieldVector inPieces = scope.vector(FIELD, target, ENCODING)) {
                assertTrue(values.contentEquals(inPieces));
            }
        }
        assertTrue(values.mulInPlace(
                        scope.powers(g, domain.root(), domain.size()).subInPlace(FIELD.one()))
                .contentEquals(scope.powers(g.pow(domain.size()).sub(FIELD.one()), FIELD.one(), domain.size())));
    }

    @Test
    void aVectorMayHaveOver2To31Elements() {
        PrimeField field = SmallFields.BABY_BEAR;
        long length = (1L << 31) + 1024;
        FieldVector ones = scope.powers(field.one(), field.one(), length);
        FieldVector counting = ones.prefixSums();
        assertEquals(field.element(length), counting.reverse().get(0));
        assertEquals(field.element(length * (length + 1) / 2), counting.sum());
        FieldVector spikes = ones.ntt(Domain.of(field, 1024));
        assertArrayEquals(
                new long[] {1024, 0}, spikes.slice(1L << 31, (1L << 31) + 2).toLongs());
        spikes.setInPlace(ones).slice(length - 3, length).negInPlace();
        assertEquals(OptionalLong.of(length - 3), ones.firstDifference(spikes));
    }

    private Engine withFourGibibytes() {
        return Engine.builder().device(engine.device()).memoryBudget(4L << 30).open();
    }
}

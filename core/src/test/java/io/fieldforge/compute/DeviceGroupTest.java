package io.fieldforge.compute;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.DeviceException;
import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceGroupTest extends OnEveryDevice {
    private static final PrimeField FIELD = Bls12381.FR;
    private static final Encoding ENCODING = Encoding.BIG_ENDIAN;

    @ParameterizedTest
    @CsvSource({"13,1", "12,2", "5,301"})
    void transformsAboveTheBudgetRunInPieces(int logSize, int rows) {
        Domain domain = Domain.of(FIELD, 1 << logSize).coset(FIELD.element(7));
        List<BigInteger> coefficients = Naive.polynomials(FIELD).random(1 << logSize, random);
        MemorySegment source = bytes(vector(FIELD, coefficients).repeat(rows));
        MemorySegment values = MemorySegment.ofArray(new byte[(int) source.byteSize()]);
        MemorySegment back = MemorySegment.ofArray(new byte[(int) source.byteSize()]);
        try (Engine small = withBudget(150_000)) {
            DeviceGroup.of(List.of(small)).ntt(values, source, ENCODING, domain);
            DeviceGroup.of(List.of(small)).inverseNtt(back, values, ENCODING, domain);
            List<BigInteger> expected = Naive.polynomials(FIELD)
                    .transform(coefficients, domain.root().toBigInteger(), BigInteger.valueOf(7));
            assertEquals(-1, values.mismatch(bytes(vector(FIELD, expected).repeat(rows))));
            assertEquals(-1, back.mismatch(source));
            source.set(JAVA_BYTE, 32 * 5000, (byte) -1);
            assertRefused("index 5000", () -> DeviceGroup.of(List.of(small)).ntt(values, source, ENCODING, domain));
        }
    }

    @Test
    void anMsmIsSharedWithJavaAndReportsProgress() {
        FieldVector logs = scope.random(FIELD, 3001, 1);
        MemorySegment points = MemorySegment.ofArray(
                scope.multiples(Bls12381.G1.generator(), logs).toBytes(ENCODING));
        List<BigInteger> expected =
                Naive.multiple(Bls12381.G1, Naive.polynomials(FIELD).innerProduct(Naive.of(logs), Naive.of(logs)));
        try (Engine java = Engine.open("cpu");
                Engine small = withBudget(500_000)) {
            for (List<Engine> engines : List.of(List.of(engine, java), List.of(small))) {
                List<Double> progress = new ArrayList<>();
                assertEquals(
                        expected,
                        Naive.of(new Monitor(progress::add)
                                .run(() -> DeviceGroup.of(engines)
                                        .msm(Bls12381.G1, points, ENCODING, bytes(logs), ENCODING))));
                assertTrue(
                        progress.size() > 4
                                && progress.getLast() == 1
                                && progress.equals(progress.stream().sorted().toList()),
                        progress.toString());
            }
        }
    }

    @Test
    void theOthersFinishThePieceOfAnEngineThatFails() {
        try (Engine starved = withBudget(10)) {
            BiFunction<Engine, Integer, Long> work = (on, piece) -> {
                try (Scope own = on.scope()) {
                    return own.vector(FIELD, piece, piece).sum().toBigInteger().longValue();
                }
            };
            assertEquals(
                    List.of(0L, 2L, 4L),
                    DeviceGroup.of(List.of(starved, engine)).map(3, work));
            assertTrue(assertThrows(
                            DeviceException.class,
                            () -> DeviceGroup.of(List.of(starved)).map(3, work))
                    .getMessage()
                    .contains("64 bytes needed, 10 available"));
        }
    }

    @Test
    void aTokenOrAnInterruptCancelsAndTheEngineWorksOn() {
        FieldVector a = scope.vector(FIELD, 2, 3);
        long before = engine.memoryInUse();
        Monitor monitor = new Monitor();
        AtomicInteger started = new AtomicInteger();
        assertThrows(
                CancellationException.class,
                () -> monitor.run(() -> DeviceGroup.of(List.of(engine)).map(5, (_, _) -> {
                    started.incrementAndGet();
                    monitor.cancel();
                    return a.inverse();
                })));
        assertEquals(1, started.get());
        Thread.currentThread().interrupt();
        assertThrows(CancellationException.class, () -> a.mul(a));
        assertEquals(FIELD.element(6), Monitor.uninterruptibly(a::product));
        assertTrue(Thread.interrupted());
        assertEquals(before, engine.memoryInUse());
        assertEquals(FIELD.element(5), a.sum());
    }

    @Test
    void sixteenThreadsOfMixedWorkLeaveMemoryFlat() {
        Domain domain = Domain.of(FIELD, 64);
        Point g = Bls12381.G1.generator();
        try (Bases bases = engine.bases(Bls12381.G1, List.of(g, g.doubled()));
                ExecutorService threads =
                        Executors.newFixedThreadPool(16, Thread.ofVirtual().factory())) {
            IntConsumer operation = i -> {
                try (Scope own = engine.scope()) {
                    FieldVector x = own.vector(FIELD, i + 1, 2);
                    switch (i % 50 == 0 ? 0 : 1 + i % 2) {
                        case 0 -> assertEquals(g.mul(i + 5), bases.msm(x));
                        case 1 ->
                            assertEquals(
                                    FIELD.element(i - 1),
                                    x.pad(64).nttInPlace(domain).get(32));
                        default -> assertEquals(FIELD.element(2 * i + 2), x.product());
                    }
                }
            };
            IntConsumer together = count -> IntStream.range(0, count)
                    .mapToObj(i -> CompletableFuture.runAsync(() -> operation.accept(i), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
            together.accept(200);
            long before = engine.memoryInUse();
            long heap = liveHeap();
            together.accept(10_000);
            assertEquals(before, engine.memoryInUse());
            assertTrue(liveHeap() - heap < 4 << 20, "the heap grows");
        }
    }

    private static long liveHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private Engine withBudget(long bytes) {
        return Engine.builder().device(engine.device()).memoryBudget(bytes).open();
    }

    private static MemorySegment bytes(FieldVector vector) {
        return MemorySegment.ofArray(vector.toBytes(ENCODING));
    }
}

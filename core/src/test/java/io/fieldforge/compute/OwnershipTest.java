package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.DeviceException;
import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OwnershipTest extends OnEveryDevice {
    private static final PrimeField FR = Bls12381.FR;

    @Test
    void aScopeFreesAllThatWasMadeInIt() {
        long before = engine.memoryInUse();
        FieldVector result;
        try (Scope inner = engine.scope()) {
            FieldVector a = inner.random(FR, 100, 1);
            result = a.mul(a).add(a);
            assertEquals(before + 3 * 3200, engine.memoryInUse());
        }
        assertEquals(before, engine.memoryInUse());
        assertThrows(IllegalStateException.class, result::toList);
        result.close();
    }

    @Test
    void tidyKeepsOnlyItsResult() {
        FieldVector a = scope.vector(FR, 2, 3);
        long before = engine.memoryInUse();
        FieldVector result = scope.tidy(() -> a.mul(a).add(a).slice(1, 2));
        assertEquals(before + 64, engine.memoryInUse());
        assertArrayEquals(new int[] {12}, result.toInts());
        result.close();
        assertEquals(before, engine.memoryInUse());
    }

    @Test
    void aViewLivesAndDiesWithItsSource() {
        FieldVector a = scope.vector(FR, 1, 2, 3);
        FieldVector view = a.slice(1, 3).negInPlace();
        a.slice(0, 1).close();
        assertArrayEquals(new int[] {1, -2, -3}, a.toInts());
        assertThrows(IllegalStateException.class, view::share);
        a.close();
        a.close();
        assertThrows(IllegalStateException.class, view::toList);
    }

    @Test
    void dataCrossesScopesOnlyByMovingOrSharing() {
        FieldVector mine = scope.vector(FR, 1, 2);
        FieldVector moved;
        FieldVector shared;
        try (Scope other = engine.scope()) {
            assertRefused("another scope", () -> mine.add(other.vector(FR, 3, 4)));
            moved = other.vector(FR, 3, 4).moveTo(scope);
            shared = other.vector(FR, 5, 6).share();
        }
        assertArrayEquals(
                new int[] {9, 12}, shared.in(scope).add(mine).addInPlace(moved).toInts());
        assertEquals(FR.element(11), shared.sum());
        assertThrows(IllegalStateException.class, shared::negInPlace);
        assertThrows(IllegalStateException.class, shared::neg);
        shared.close();
        assertThrows(IllegalStateException.class, () -> mine.add(shared));
    }

    @Test
    void dataOfAnotherEngineIsRefused() {
        try (Engine other = Engine.open("cpu")) {
            assertRefused(
                    "another engine",
                    () -> scope.zeros(FR, 1).add(other.scope().zeros(FR, 1).share()));
            assertRefused("another engine", () -> scope.zeros(FR, 1).moveTo(other.scope()));
        }
    }

    @Test
    void whatExceedsTheBudgetIsRefusedAtOnce() {
        try (Engine small = Engine.builder()
                        .device(deviceName)
                        .memoryBudget(1 << 20)
                        .open();
                Scope inner = small.scope()) {
            String message = assertThrows(DeviceException.class, () -> inner.zeros(FR, 1 << 16))
                    .getMessage();
            assertTrue(message.contains("2,097,152 bytes needed, 1,048,576 available"), message);
            assertThrows(DeviceException.class, () -> inner.zeros(FR, Long.MAX_VALUE));
            FieldVector scalars = inner.random(FR, 3000, 1);
            Point sum = inner.points(Bls12381.G1, List.of(Bls12381.G1.generator()))
                    .repeat(3000)
                    .msm(scalars);
            assertEquals(
                    Naive.multiple(Bls12381.G1, Naive.polynomials(FR).evaluate(Naive.of(scalars), BigInteger.ONE)),
                    Naive.of(sum));
        }
    }

    @Test
    void threadsOpenRunAndCloseEngines() throws Exception {
        Callable<int[]> work = () -> {
            try (Engine own = Engine.open(deviceName)) {
                FieldVector a = own.scope().vector(FR, 3, -4);
                return a.mul(a).share().toInts();
            }
        };
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<int[]> result : threads.invokeAll(Collections.nCopies(8, work))) {
                assertArrayEquals(new int[] {9, 16}, result.get());
            }
        }
        System.gc();
        assertEquals(FR.element(3), scope.vector(FR, 1, 2).sum());
    }

    @Test
    void closingAnEngineUnderRunningWorkEndsThatWithAnException() throws Exception {
        Engine own = Engine.open(deviceName);
        FieldVector shared = own.scope().random(FR, 200_000, 1).share();
        CountDownLatch running = new CountDownLatch(4);
        try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
            List<Future<IllegalStateException>> ends = Stream.generate(() ->
                            threads.submit(() -> assertThrows(IllegalStateException.class, () -> {
                                Scope inner = own.scope();
                                running.countDown();
                                while (true) {
                                    shared.in(inner).mul(shared).close();
                                    inner.finish();
                                }
                            })))
                    .limit(4)
                    .toList();
            running.await();
            own.close();
            for (Future<IllegalStateException> end : ends) {
                assertTrue(end.get().getMessage().contains("closed"));
            }
        }
        own.close();
        assertEquals(0, own.memoryInUse());
    }

    @Test
    void aNamedDeviceNeverFallsBack() {
        assertThrows(DeviceException.class, () -> Engine.open("cuda:99"));
        assertThrows(DeviceException.class, () -> Engine.open("opencl:99"));
        assertRefused("auto, cpu", () -> Engine.open("gpu"));
    }
}

package io.fieldforge.internal.compiler.target;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShuffleTest {

    /** A wrong loop would be set aside with no sign but slowness, so the loops are counted too. */
    @Test
    void anyThreeBitsOfASquareCanBeBroughtIntoTheLanes() {
        assumeTrue(CodeLevel.current().instructions().lanes(1) > 1);
        List<List<Integer>> choices = IntStream.range(0, 216)
                .mapToObj(n -> List.of(n % 6, n / 6 % 6, n / 36))
                .filter(wanted -> wanted.stream().distinct().count() == 3)
                .toList();
        assertEquals(
                120,
                choices.stream()
                        .flatMap(wanted -> Shuffle.print(wanted).stream())
                        .count());
    }

    @Test
    void everyItemGoesToTheSumOfItsTermsAndNothingElseChanges() {
        Random random = new Random(1);
        for (int trial = 0; trial < 1000; trial++) {
            int units = List.of(1, 1, 1, 2, 3, 4, 8, 12, 24).get(random.nextInt(9));
            int[] counts = random.ints(random.nextInt(10), 0, 12)
                    .map(draw -> draw == 0 ? 3 : 2)
                    .toArray();
            int[] to = steps(counts, random);
            int[] from = steps(counts, random);
            int items = IntStream.of(counts).reduce(1, Math::multiplyExact);
            int[] source =
                    random.ints(units * (place(counts, from, items - 1) + 4L)).toArray();
            int[] expected =
                    random.ints(units * (place(counts, to, items - 1) + 20L)).toArray();
            int[] target = expected.clone();
            for (int i = 0; i < items; i++) {
                System.arraycopy(
                        source,
                        units * (3 + place(counts, from, i)),
                        expected,
                        units * (5 + place(counts, to, i)),
                        units);
            }
            Shuffle.of(
                            4 * units,
                            IntStream.range(0, counts.length)
                                    .mapToObj(k -> new Shuffle.Axis(counts[k], to[k], from[k]))
                                    .toList())
                    .copy(MemorySegment.ofArray(target), 5, MemorySegment.ofArray(source), 3);
            assertArrayEquals(expected, target, Arrays.toString(from) + " to " + Arrays.toString(to));
        }
    }

    @Test
    void anItemPastEitherEndIsRefused() {
        Shuffle shuffle = Shuffle.of(
                4,
                IntStream.range(0, 6)
                        .mapToObj(k -> new Shuffle.Axis(2, 1 << k, 32 >> k))
                        .toList());
        MemorySegment a = MemorySegment.ofArray(new int[64]);
        MemorySegment b = MemorySegment.ofArray(new int[64]);
        assertThrows(IndexOutOfBoundsException.class, () -> shuffle.copy(a, 1, b, 0));
        assertThrows(IndexOutOfBoundsException.class, () -> shuffle.copy(a, 0, b, 1));
        assertThrows(IndexOutOfBoundsException.class, () -> shuffle.copy(a, -1, b, 0));
    }

    /** In any order, and at times with a gap. */
    private static int[] steps(int[] counts, Random random) {
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, counts.length).boxed().toList());
        Collections.shuffle(order, random);
        int[] steps = new int[counts.length];
        int next = 1;
        for (int axis : order) {
            steps[axis] = next;
            next = counts[axis] * next + (random.nextInt(12) == 0 ? 3 : 0);
        }
        return steps;
    }

    private static int place(int[] counts, int[] steps, int number) {
        int place = 0;
        for (int axis = 0, rest = number; axis < counts.length; rest /= counts[axis++]) {
            place += rest % counts[axis] * steps[axis];
        }
        return place;
    }
}

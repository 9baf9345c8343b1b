package io.fieldforge.x86;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fieldforge.routine.Rows;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ItemShuffleTest {
    @BeforeEach
    void needsAvx2() {
        assumeTrue(Processor.machineCodeProblem().isEmpty()
                && Processor.current().problem(Processor.Extension.AVX2).isEmpty());
    }

    /** A wrong loop would be set aside with no sign but slowness, so the loops are counted too. */
    @Test
    void anyThreeBitsOfASquareCanBeBroughtIntoTheLanes() {
        List<List<Integer>> choices = IntStream.range(0, 216)
                .mapToObj(n -> List.of(n % 6, n / 6 % 6, n / 36))
                .filter(wanted -> wanted.stream().distinct().count() == 3)
                .toList();
        assertEquals(
                120,
                choices.stream()
                        .flatMap(wanted -> ItemShuffle.print(wanted).stream())
                        .count());
    }

    @Test
    void everyItemGoesToTheSumOfItsTermsAndNothingElseChanges() {
        Random random = new Random(1);
        for (int trial = 0; trial < 500; trial++) {
            int count = random.nextInt(11);
            List<Integer> to = terms(count, random);
            List<Integer> from = terms(count, random);
            int[] source = random.ints(place(from, -1) + 4).toArray();
            int[] expected = random.ints(place(to, -1) + 20).toArray();
            int[] target = expected.clone();
            IntStream.range(0, 1 << count).forEach(i -> expected[5 + place(to, i)] = source[3 + place(from, i)]);

            new ItemShuffle(IntStream.range(0, count)
                            .mapToObj(k -> new ItemShuffle.Bit(to.get(k), from.get(k)))
                            .toList())
                    .copy(MemorySegment.ofArray(target), 5, MemorySegment.ofArray(source), 3);
            assertArrayEquals(expected, target, from + " to " + to);
        }
    }

    @Test
    void anItemPastEitherEndIsRefused() {
        ItemShuffle shuffle = new ItemShuffle(IntStream.range(0, 6)
                .mapToObj(k -> new ItemShuffle.Bit(1 << k, 32 >> k))
                .toList());
        MemorySegment a = MemorySegment.ofArray(new int[64]);
        MemorySegment b = MemorySegment.ofArray(new int[64]);
        assertThrows(IndexOutOfBoundsException.class, () -> shuffle.copy(a, 1, b, 0));
        assertThrows(IndexOutOfBoundsException.class, () -> shuffle.copy(a, 0, b, 1));
        assertThrows(IndexOutOfBoundsException.class, () -> shuffle.copy(a, -1, b, 0));
    }

    @Test
    void alignedRowsAreZerosWithinTheirArray() {
        for (int count = 0; count < 40; count++) {
            Rows rows = AlignedRows.allocate(count + 1);
            assertEquals(0, rows.words()[rows.start(count)]);
            assertArrayEquals(new long[rows.words().length], rows.words());
        }
    }

    /** In any order, and at times with a gap. */
    private static List<Integer> terms(int count, Random random) {
        List<Integer> terms = new ArrayList<>();
        for (int next = 1; terms.size() < count; next = 2 * next + (random.nextInt(12) == 0 ? 3 : 0)) {
            terms.add(next);
        }
        Collections.shuffle(terms, random);
        return terms;
    }

    private static int place(List<Integer> terms, int number) {
        return IntStream.range(0, terms.size())
                .map(k -> (number >> k & 1) * terms.get(k))
                .sum();
    }
}

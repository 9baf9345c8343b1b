package io.fieldforge.tensor;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.tensor.argument.Values;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TensorTest extends TensorTestBase {
    @Test
    void multipliesBatchesOfMatrices() {
        HostTensor a = random(20, 3, 5, 7);
        HostTensor each = random(20, 3, 7, 2);
        for (HostTensor b : List.of(each, random(33, 7, 2))) {
            int step = b == each ? 14 : 0;
            assertEquals(
                    HostTensor.generate(
                            Shape.of(3, 5, 2),
                            i -> IntStream.range(0, 7)
                                    .mapToLong(k -> a.get(i / 2 * 7 + k) * b.get(i / 10 * step + 2 * k + i % 2))
                                    .sum()),
                    a.in(scope).matmul(b.in(scope)).toHost());
        }
    }

    @Test
    void stretchesBothOperands() {
        HostTensor a = random(30, 3, 1, 5);
        HostTensor b = random(30, 4, 1);
        assertEquals(
                HostTensor.generate(Shape.of(3, 4, 5), i -> a.get(i / 20 * 5 + i % 5) * b.get(i / 5 % 4)),
                a.in(scope).mul(b.in(scope)).toHost());
        assertEquals(
                HostTensor.generate(b.shape(), i -> 7 - b.get(i)),
                HostTensor.of(Shape.of(), 7).in(scope).sub(b.in(scope)).toHost());
    }

    @Test
    void permutesInEveryOrder() {
        HostTensor a = random(40, 2, 3, 4, 5);
        int[] strides = {60, 20, 5, 1};
        for (int code = 0; code < 256; code++) {
            int[] order = {code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6};
            if (IntStream.of(order).distinct().count() == 4) {
                Shape shape = a.shape().permute(order);
                assertEquals(
                        HostTensor.generate(
                                shape,
                                i -> a.get(IntStream.range(0, 4)
                                        .map(axis ->
                                                (int) (i / shape.from(axis + 1).size() % shape.length(axis))
                                                        * strides[order[axis]])
                                        .sum())),
                        a.in(scope).permute(order).toHost());
            }
        }
    }

    @Test
    void roundsTiesUpwardsAndKeepsTheSignInTheLastDigit() {
        Tensor a = HostTensor.of(Shape.of(6), -7, -6, -2, 1, 2, 291).in(scope);
        assertArrayEquals(
                new long[] {-2, -1, 0, 0, 1, 73}, a.rescale(2).toHost().toLongs());
        assertEquals(
                "[[9, 10, 14, 1, 2, 3], [15, 15, 15, 0, 0, 2], [-1, -1, -1, 0, 0, 1]]",
                a.digits(4, 3).stream()
                        .map(digit -> Arrays.toString(digit.toHost().toLongs()))
                        .toList()
                        .toString());
    }

    /** At -1, 0.5 and 2, SiLU is -0.2689, 0.3112 and 1.7616, and GELU is -0.1588, 0.3457 and 1.9546. */
    @Test
    void appliesActivations() {
        Quantisation numbers = new Quantisation(8, 12);
        Tensor x = HostTensor.of(Shape.of(3), -256, 128, 512).in(scope);
        assertArrayEquals(
                new long[] {0, 128, 512}, x.apply(Table.relu(12)).toHost().toLongs());
        assertArrayEquals(
                new long[] {-69, 80, 451}, x.apply(Table.silu(numbers)).toHost().toLongs());
        assertArrayEquals(
                new long[] {-41, 89, 500}, x.apply(Table.gelu(numbers)).toHost().toLongs());
        assertRefused("outside the table", () -> x.apply(Table.relu(10)));
    }

    @Test
    void refusesWhatCouldOverflowOrDoesNotFit() {
        Tensor a = HostTensor.of(Shape.of(1, 2), 1L << 31, -(1L << 31)).in(scope);
        assertFails(ArithmeticException.class, "could overflow", () -> a.matmul(a.transpose()));
        assertRefused("cannot multiply", () -> a.matmul(a));
        assertRefused("do not match", () -> a.add(random(4, 3).in(scope)));
        assertRefused("does not fit in 8 bits", () -> new Quantisation(4, 8).quantise(8.0));
        assertRefused("NaN", () -> new Quantisation(4, 8).quantise(Double.NaN));
        assertRefused("2^24 rows", () -> Table.relu(25));
    }

    @Test
    void hostAndDeviceEvaluateThePaddedPolynomial() {
        PrimeField field = Bn254.FR;
        for (int[] lengths : new int[][] {{}, {1}, {5}, {3, 1, 6}, {3, 4, 2}, {2, 4100}, {8192}}) {
            HostTensor tensor = random(64, lengths);
            List<FieldElement> point = point(field, tensor.shape().variables());
            assertEquals(valueAt(tensor, field, point), tensor.evaluate(field, point));
            assertEquals(
                    valueAt(tensor, field, point),
                    Values.of(tensor.in(scope), field).evaluate(point));
            assertEquals(
                    valueAt(HostTensor.generate(tensor.shape(), _ -> 1), field, point),
                    tensor.shape().mask(field, point));
        }
    }

    @Test
    void elementsAndIntegersFixTheSameVariables() {
        Values integers = Values.of(random(16, 3, 7, 4).in(scope), Bn254.FR);
        for (int first = 0; first < 5; first++) {
            List<FieldElement> point = point(Bn254.FR, 3);
            assertEquals(
                    integers.fix(first, point).toList(),
                    Values.of(integers.toMultilinear()).fix(first, point).toList());
        }
    }
}

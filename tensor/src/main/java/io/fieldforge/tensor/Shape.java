package io.fieldforge.tensor;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.DeviceVector;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The length of each axis of a tensor. Entries are stored with the last axis counting fastest.
 *
 * <p>In a proof, a tensor stands for the multilinear polynomial of its entries, with zeros after them up to a power of two on each axis. The first
 * variables are those of the first axis.
 */
public record Shape(List<Integer> lengths) {
    private static final int MAX_VARIABLES = 40;

    /**
     * Checks the lengths.
     *
     * @throws InvalidInputException if one is under 1, or the padded tensor would have over 2^40 entries
     */
    public Shape {
        lengths = List.copyOf(lengths);
        if (lengths.stream().anyMatch(length -> length < 1)) {
            throw new InvalidInputException("each axis needs a length of at least 1, but these are " + lengths);
        }
        if (lengths.stream().mapToLong(Shape::variablesOf).sum() > MAX_VARIABLES) {
            throw new InvalidInputException("a tensor of " + lengths + " is past 2^" + MAX_VARIABLES
                    + " entries, once each axis is padded to a power of two");
        }
    }

    /** Returns the shape with these lengths. With none, it has one entry. */
    public static Shape of(int... lengths) {
        return new Shape(IntStream.of(lengths).boxed().toList());
    }

    /** Returns the number of axes. */
    public int rank() {
        return lengths.size();
    }

    /**
     * Returns the length of an axis. The last is also −1, the one before it −2, and so on.
     *
     * @throws InvalidInputException if there is no such axis
     */
    public int length(int axis) {
        return lengths.get(position(axis, rank() - 1));
    }

    /** Returns the number of entries. */
    public long size() {
        return lengths.stream().mapToLong(length -> length).reduce(1, Math::multiplyExact);
    }

    /** Returns the axes before this one, which may be counted from the end. */
    public Shape before(int axis) {
        return new Shape(lengths.subList(0, position(axis, rank())));
    }

    /** Returns this axis, which may be counted from the end, and those after it. */
    public Shape from(int axis) {
        return new Shape(lengths.subList(position(axis, rank()), rank()));
    }

    /** Returns this shape with more axes at its end. */
    public Shape append(int... more) {
        return new Shape(
                Stream.concat(lengths.stream(), IntStream.of(more).boxed()).toList());
    }

    /**
     * Returns the shape whose axis i is axis {@code order[i]} of this one.
     *
     * @throws InvalidInputException unless the order names each axis once
     */
    public Shape permute(int... order) {
        if (!Arrays.equals(
                IntStream.of(order).sorted().toArray(),
                IntStream.range(0, rank()).toArray())) {
            throw new InvalidInputException(
                    "the order " + Arrays.toString(order) + " does not name each axis of " + this + " once");
        }
        return of(IntStream.of(order).map(lengths::get).toArray());
    }

    /** Returns the order for {@link #permute} that exchanges the last two axes. */
    public int[] transposition() {
        int second = position(-2, rank());
        return IntStream.range(0, rank())
                .map(axis -> axis < second ? axis : 2 * second + 1 - axis)
                .toArray();
    }

    /**
     * Returns the shape that both stretch to, as in NumPy: axes are matched from the end, and one that is missing or has length 1 repeats.
     *
     * @throws InvalidInputException if two other lengths differ
     */
    public Shape broadcast(Shape other) {
        int rank = Math.max(rank(), other.rank());
        int[] joint = new int[rank];
        for (int axis = 0; axis < rank; axis++) {
            int mine = withRank(rank).length(axis);
            int theirs = other.withRank(rank).length(axis);
            if (mine != theirs && Math.min(mine, theirs) > 1) {
                throw new InvalidInputException("the shapes " + this + " and " + other + " do not match");
            }
            joint[axis] = Math.max(mine, theirs);
        }
        return of(joint);
    }

    /** Returns this shape after as many axes of length 1 as give it that rank. */
    public Shape withRank(int rank) {
        return new Shape(Stream.concat(Collections.nCopies(Math.max(0, rank - rank()), 1).stream(), lengths.stream())
                .toList());
    }

    /**
     * Returns the shape of a product of matrices. The last two axes are the matrices. The other operand is one matrix, or one for each of these.
     *
     * @throws InvalidInputException if the shapes do not fit
     */
    public Shape matmul(Shape other) {
        if (Math.min(rank(), other.rank()) < 2
                || length(-1) != other.length(-2)
                || (other.rank() > 2 && !before(-2).equals(other.before(-2)))) {
            throw new InvalidInputException("cannot multiply matrices of " + this + " by " + other
                    + "; the second must be [k, n], or [..., k, n] for [..., m, k]");
        }
        return before(-1).append(other.length(-1));
    }

    /**
     * Returns the other shape.
     *
     * @throws InvalidInputException if it has another number of entries
     */
    public Shape reshape(Shape other) {
        if (size() != other.size()) {
            throw new InvalidInputException("a tensor of " + this + " cannot become one of " + other);
        }
        return other;
    }

    /** Returns the number of variables of the tensor's polynomial. */
    public int variables() {
        return lengths.stream().mapToInt(Shape::variablesOf).sum();
    }

    /** Returns whether some axis is no power of two. */
    public boolean hasPadding() {
        return size() < 1L << variables();
    }

    /** Returns the values of the tensor's polynomial, given its entries: a view of those, if it has no padding. */
    public <V extends DeviceVector<V>> V pad(V entries) {
        return entries.scope().tidy(() -> {
            V padded = entries.slice(0, size());
            for (int axis = rank() - 1; axis >= 0; axis--) {
                if (Integer.bitCount(length(axis)) > 1) {
                    padded = padded.extendRows(
                            (long) length(axis) << from(axis + 1).variables(),
                            1L << from(axis).variables());
                }
            }
            return padded;
        });
    }

    /**
     * Returns the coordinates of each axis.
     *
     * @throws InvalidInputException unless the point has one for each variable
     */
    public List<List<FieldElement>> split(List<FieldElement> point) {
        if (point.size() != variables()) {
            throw new InvalidInputException(
                    "the point has " + point.size() + " coordinates, for " + variables() + " variables");
        }
        return IntStream.range(0, rank())
                .mapToObj(axis ->
                        point.subList(before(axis).variables(), before(axis + 1).variables()))
                .toList();
    }

    /** Returns the value at a point of the polynomial of this shape whose entries are all 1. It tells entries from padding. */
    public FieldElement mask(Field field, List<FieldElement> point) {
        FieldElement product = field.one();
        List<List<FieldElement>> axes = split(point);
        for (int axis = 0; axis < rank(); axis++) {
            // An index is at most the last one if its top bit is less, or if that bit is equal and the rest is at most
            // the other's rest.
            FieldElement atMost = field.one();
            int last = length(axis) - 1;
            for (FieldElement bit : axes.get(axis).reversed()) {
                FieldElement clear = field.one().sub(bit);
                atMost = (last & 1) == 1 ? clear.add(bit.mul(atMost)) : clear.mul(atMost);
                last >>= 1;
            }
            product = product.mul(atMost);
        }
        return product;
    }

    @Override
    public String toString() {
        return lengths.toString();
    }

    private int position(int axis, int highest) {
        if (axis < -rank() || axis > highest) {
            throw new InvalidInputException("the shape " + this + " has no axis " + axis);
        }
        return axis < 0 ? rank() + axis : axis;
    }

    private static int variablesOf(int length) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(length - 1);
    }
}

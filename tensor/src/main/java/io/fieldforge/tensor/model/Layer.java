package io.fieldforge.tensor.model;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.IntegerRange;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.Table;
import io.fieldforge.tensor.Tensor;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A tensor of a {@link Model}, as a function of its input and its weights. The methods compute what those of {@link Tensor} do. Each layer knows a
 * {@link #range} of its entries, and one that could overflow 64 bits throws {@link ArithmeticException} when it is made. Immutable.
 *
 * {@snippet :
 * Layer x = Layer.input(Shape.of(8, 20), 16);
 * Layer y = x.matmul(Layer.weights("w", Shape.of(20, 5), 16)).rescale(16).apply(Table.relu(16));
 * }
 */
public final class Layer {
    /** The width of a rescaled entry, unless the caller gives another. One lookup covers it. */
    private static final int USUAL_BITS = 16;

    private final Operation operation;
    private final List<Layer> operands;
    private final Shape shape;
    private final IntegerRange range;

    /** Which keys a query of {@link #attention} sees. */
    public enum Mask {
        /** All of them. */
        NONE,
        /** Those up to its own token. The queries are the last tokens. */
        CAUSAL
    }

    Layer(Operation operation, List<Layer> operands, Shape shape, IntegerRange range) {
        this.operation = operation;
        this.operands = List.copyOf(operands);
        this.shape = shape;
        this.range = range;
    }

    /** Returns a model's input, whose entries are signed integers of so many bits. */
    public static Layer input(Shape shape, int bits) {
        return new Layer(new Operation.Input(), List.of(), shape, IntegerRange.signed(bits));
    }

    /** Returns weights, which are signed integers of so many bits. Layers with one name are the same weights. */
    public static Layer weights(String name, Shape shape, int bits) {
        return new Layer(new Operation.Weights(name), List.of(), shape, IntegerRange.signed(bits));
    }

    /** Returns a tensor that the verifier knows too. */
    public static Layer constant(HostTensor tensor) {
        return new Layer(new Operation.Constant(tensor), List.of(), tensor.shape(), tensor.range());
    }

    /** Returns the shape. */
    public Shape shape() {
        return shape;
    }

    /** Returns a range that holds every entry, whatever the input and the weights. */
    public IntegerRange range() {
        return range;
    }

    /** Returns the products of the matrices in the last two axes, by the rule of {@link Shape#matmul}. */
    public Layer matmul(Layer other) {
        return new Layer(
                Operation.Plain.MATMUL,
                List.of(this, other),
                shape.matmul(other.shape),
                range.mul(other.range).sumOf(shape.length(-1)));
    }

    /** Returns the sum, entry by entry. The shapes {@link Shape#broadcast stretch}, so the other may be a bias. */
    public Layer add(Layer other) {
        return addMultiple(1, other);
    }

    /** Returns the difference, entry by entry. */
    public Layer sub(Layer other) {
        return addMultiple(-1, other);
    }

    /** Returns the product, entry by entry. */
    public Layer mul(Layer other) {
        return new Layer(
                Operation.Plain.PRODUCT, stretchedWith(other), shape.broadcast(other.shape), range.mul(other.range));
    }

    /** Returns the sums along the last axis, which then has length 1. */
    public Layer sum() {
        Shape row = shape.withRank(2);
        return reshape(row)
                .matmul(constant(HostTensor.generate(Shape.of(shape.length(-1), 1), _ -> 1)))
                .reshape(shape.before(-1).append(1));
    }

    /** Returns {@link #rescale(int, int)} to 16 bits. */
    public Layer rescale(int shift) {
        return rescale(shift, USUAL_BITS);
    }

    /**
     * Returns each entry over 2^shift, rounded to the nearest, with ties upwards. There is no proof for an input that takes a result past so many
     * signed bits: the prover throws {@link ArithmeticException}.
     *
     * @throws InvalidInputException unless the shift is from 0 to 62
     */
    public Layer rescale(int shift, int bits) {
        return Division.byPowerOfTwo(this, shift, IntegerRange.signed(bits));
    }

    /** Returns the table's value for each entry. There is no proof for an input that takes an entry outside the table. */
    public Layer apply(Table table) {
        if (table.columns().size() == 1) {
            return checked("a tensor", table.inputs(), List.of(lookup(table, this)));
        }
        Layer result = hint(
                shape, table.outputs().range(), entries -> entries.getFirst().apply(table), this);
        return result.checked("a function's result", result.range, List.of(lookup(table, this, result)));
    }

    /** Returns the tensor with its last two axes exchanged. */
    public Layer transpose() {
        return permute(shape.transposition());
    }

    /** Returns the tensor whose axis i is axis {@code order[i]} of this one. */
    public Layer permute(int... order) {
        return new Layer(
                new Operation.Permute(IntStream.of(order).boxed().toList()),
                List.of(this),
                shape.permute(order),
                range);
    }

    /** Returns the same entries in another shape. That is free where the axes that are split off or merged in are powers of two. */
    public Layer reshape(Shape other) {
        return shape.equals(other)
                ? this
                : new Layer(Operation.Plain.RESHAPE, List.of(this), shape.reshape(other), range);
    }

    /**
     * Returns the softmax along the last axis. Entries and results have so many bits after the point.
     *
     * @throws InvalidInputException unless that is from 0 to 30
     */
    public Layer softmax(int fractionBits) {
        return Attention.softmax(this, fractionBits);
    }

    /**
     * Returns softmax(Q·Kᵀ/√d)·V for each head, side by side, with this layer as the queries. The last two axes of all three are tokens and
     * features, and each head has an equal part of the features. The result has the scale of the values.
     *
     * @param fractionBits the bits after the point of queries and keys
     * @throws InvalidInputException if the shapes do not fit, the heads do not divide the features, or the bits are not from 0 to 30
     */
    public Layer attention(Layer keys, Layer values, int heads, int fractionBits, Mask mask) {
        return Attention.of(this, keys, values, heads, fractionBits, mask);
    }

    @Override
    public String toString() {
        return operation.description().toLowerCase(Locale.ROOT) + " of " + shape;
    }

    /** The range must hold the function's results. It is no constraint. */
    static Layer hint(Shape shape, IntegerRange range, Function<List<Tensor>, Tensor> function, Layer... operands) {
        return new Layer(new Operation.Hint(function), List.of(operands), shape, range);
    }

    static Layer lookup(Table table, Layer... columns) {
        return new Layer(new Operation.Lookup(table), List.of(columns), columns[0].shape, IntegerRange.of(0));
    }

    /** The constraint that every entry is zero. */
    Layer isZero() {
        return new Layer(Operation.Plain.ZERO, List.of(this), shape, IntegerRange.of(0));
    }

    /** This layer, in a range that the constraints show. The subject is for the prover's message, where an entry is outside. */
    Layer checked(String subject, IntegerRange shown, List<Layer> constraints) {
        return new Layer(
                new Operation.Checked(subject),
                Stream.concat(Stream.of(this), constraints.stream()).toList(),
                shape,
                shown);
    }

    Layer affine(long factor, long addend) {
        return factor == 1 && addend == 0
                ? this
                : new Layer(
                        new Operation.Affine(factor, addend),
                        List.of(this),
                        shape,
                        range.mul(IntegerRange.of(factor)).add(IntegerRange.of(addend)));
    }

    Layer addMultiple(long factor, Layer other) {
        return new Layer(
                new Operation.Sum(factor),
                stretchedWith(other),
                shape.broadcast(other.shape),
                range.add(other.range.mul(IntegerRange.of(factor))));
    }

    Operation operation() {
        return operation;
    }

    List<Layer> operands() {
        return operands;
    }

    private List<Layer> stretchedWith(Layer other) {
        Shape joint = shape.broadcast(other.shape);
        return Stream.of(this, other)
                .map(layer -> layer.shape.equals(joint)
                        ? layer
                        : new Layer(Operation.Plain.BROADCAST, List.of(layer), joint, layer.range))
                .toList();
    }
}

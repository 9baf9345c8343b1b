package io.fieldforge.tensor.model;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.argument.Channel;
import io.fieldforge.tensor.argument.Claim;
import io.fieldforge.tensor.argument.MatrixProduct;
import io.fieldforge.tensor.argument.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns claims on the polynomials of layers into claims on those of their operands, as GKR does, until only committed and public tensors have any.
 * It is the same for prover and verifier, but that only the prover has a witness.
 */
final class Reduction {
    private final Channel channel;
    private final PrimeField field;
    private final @Nullable Witness witness;
    private final MatrixProduct matrixProduct;

    /** For each layer, its value at each point, in the order in which they were claimed. */
    private final Map<Layer, Map<List<FieldElement>, FieldElement>> claims = new HashMap<>();

    Reduction(Channel channel, MatrixProduct matrixProduct, @Nullable Witness witness) {
        this.channel = channel;
        this.matrixProduct = matrixProduct;
        this.witness = witness;
        field = channel.field();
    }

    void add(Layer layer, Claim claim) {
        FieldElement earlier = pointsOf(layer).putIfAbsent(claim.point(), claim.value());
        channel.require(
                earlier == null || earlier.equals(claim.value()), "a tensor is said to have two values at one point");
    }

    /** Has the prover claim a layer's value at a random point. */
    Claim sample(Layer layer) {
        List<FieldElement> point =
                channel.challenges("point of a tensor", layer.shape().variables());
        return new Claim(point, ask(layer, point));
    }

    List<Claim> on(Layer layer) {
        return pointsOf(layer).entrySet().stream()
                .map(claim -> new Claim(claim.getKey(), claim.getValue()))
                .toList();
    }

    /** Passes a layer's claims on. Every layer that reads it must have had its turn. */
    void reduce(Layer layer) {
        List<Layer> operands = layer.operands();
        List<Claim> own = on(layer);
        switch (layer.operation()) {
            case Operation.Input _,
                    Operation.Weights _,
                    Operation.Constant _,
                    Operation.Hint _,
                    Operation.Lookup _ -> {}
            case Operation.Checked _ -> own.forEach(claim -> add(operands.getFirst(), claim));
            case Operation.Affine(long factor, long addend) ->
                own.forEach(claim -> {
                    FieldElement added = field.element(addend).mul(layer.shape().mask(field, claim.point()));
                    add(
                            operands.getFirst(),
                            new Claim(claim.point(), claim.value().sub(added).div(field.element(factor))));
                });
            case Operation.Sum(long factor) ->
                own.forEach(claim -> {
                    FieldElement added = field.element(factor).mul(ask(operands.getLast(), claim.point()));
                    add(
                            operands.getFirst(),
                            new Claim(claim.point(), claim.value().sub(added)));
                });
            case Operation.Permute(List<Integer> order) ->
                own.forEach(claim -> {
                    List<List<FieldElement>> axes = layer.shape().split(claim.point());
                    List<FieldElement> point = IntStream.range(0, order.size())
                            .boxed()
                            .flatMap(axis -> axes.get(order.indexOf(axis)).stream())
                            .toList();
                    add(operands.getFirst(), new Claim(point, claim.value()));
                });
            case Operation.Plain.ZERO ->
                add(
                        operands.getFirst(),
                        new Claim(
                                channel.challenges(
                                        "point of zeros", layer.shape().variables()),
                                field.zero()));
            case Operation.Plain.BROADCAST ->
                own.forEach(claim -> broadcast(operands.getFirst(), layer.shape(), claim));
            case Operation.Plain.RESHAPE ->
                own.forEach(claim -> add(
                        operands.getFirst(),
                        Reshaping.reduce(
                                channel,
                                operands.getFirst().shape(),
                                layer.shape(),
                                claim,
                                () -> values(operands.getFirst()))));
            case Operation.Plain.MATMUL -> own.forEach(claim -> matmul(operands.getFirst(), operands.getLast(), claim));
            case Operation.Plain.PRODUCT -> product(operands.getFirst(), operands.getLast(), own);
        }
    }

    /** The prover's polynomial of a layer. */
    Values values(Layer layer) {
        return Values.of(Objects.requireNonNull(witness).tensor(layer), field);
    }

    /** The prover's scope. */
    Scope scope() {
        return Objects.requireNonNull(witness).scope();
    }

    /** The claimed value of a layer at a point. The prover sends it, unless it has before. */
    private FieldElement ask(Layer layer, List<FieldElement> point) {
        return pointsOf(layer)
                .computeIfAbsent(
                        List.copyOf(point),
                        _ -> channel.element(
                                "value of a tensor", () -> values(layer).evaluate(point)));
    }

    /** Along a stretched axis, the polynomial is the operand's times the mask of that axis. */
    private void broadcast(Layer operand, Shape stretched, Claim claim) {
        Shape own = operand.shape().withRank(stretched.rank());
        List<List<FieldElement>> axes = stretched.split(claim.point());
        List<FieldElement> point = new ArrayList<>();
        FieldElement masks = field.one();
        for (int axis = 0; axis < own.rank(); axis++) {
            if (own.length(axis) == stretched.length(axis)) {
                point.addAll(axes.get(axis));
            } else {
                masks = masks.mul(Shape.of(stretched.length(axis)).mask(field, axes.get(axis)));
            }
        }
        channel.require(ask(operand, point).mul(masks).equals(claim.value()), "a stretched tensor is not its operand");
    }

    private void matmul(Layer left, Layer right, Claim claim) {
        MatrixProduct.Claims end = matrixProduct.reduce(
                channel, left.shape(), right.shape(), claim, () -> List.of(values(left), values(right)));
        add(left, end.left());
        add(right, end.right());
    }

    /** One sumcheck of w·a·b serves all claims, where w is a random combination of their tables of eq. */
    private void product(Layer left, Layer right, List<Claim> own) {
        FieldElement ratio = channel.challenge("ratio of claims");
        Function<Function<Claim, FieldElement>, FieldElement> combined = term -> own.stream()
                .map(term)
                .reduce(field.zero(), (sum, next) -> sum.mul(ratio).add(next));
        Sumcheck.Claims end = channel.sumcheck(
                SumOfProducts.hadamardProduct(field), left.shape().variables(), combined.apply(Claim::value), () -> {
                    Scope scope = scope();
                    Multilinear weights =
                            Multilinear.eq(scope, field, own.getFirst().point());
                    for (Claim claim : own.subList(1, own.size())) {
                        scope.tidy(() -> {
                            weights.values()
                                    .mulInPlace(ratio)
                                    .addInPlace(Multilinear.eq(scope, field, claim.point())
                                            .values());
                        });
                    }
                    return List.of(
                            weights, values(left).toMultilinear(), values(right).toMultilinear());
                });
        FieldElement weight = combined.apply(claim -> Multilinear.eq(field, claim.point(), end.point()));
        channel.require(weight.equals(end.values().getFirst()), "a product of entries has the wrong weights");
        add(left, new Claim(end.point(), end.values().get(1)));
        add(right, new Claim(end.point(), end.values().get(2)));
    }

    private Map<List<FieldElement>, FieldElement> pointsOf(Layer layer) {
        return claims.computeIfAbsent(layer, _ -> new LinkedHashMap<>());
    }
}

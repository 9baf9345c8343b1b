package io.fieldforge.tensor.model;

import io.fieldforge.compute.IntegerRange;
import io.fieldforge.compute.Scope;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Table;
import io.fieldforge.tensor.Tensor;
import io.fieldforge.tensor.argument.Lookups;
import io.fieldforge.tensor.argument.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;

/** The prover's tensor for each layer. Those that take one quick pass are made again at each use, to save memory. */
class Witness {
    private final Scope scope;
    private final Function<Layer, Tensor> given;
    private final Map<Layer, Tensor> stored = new HashMap<>();

    /** The function gives the input and the weights, in the scope. */
    Witness(Scope scope, Function<Layer, Tensor> given) {
        this.scope = scope;
        this.given = given;
    }

    final Scope scope() {
        return scope;
    }

    /** Computes layers, each of which comes after its operands. */
    final void run(List<Layer> layers) {
        for (Layer layer : layers) {
            switch (layer.operation()) {
                case Operation.Input _, Operation.Weights _ -> stored.put(layer, given.apply(layer));
                case Operation.Constant _, Operation.Hint _, Operation.Sum _, Operation.Permute _ -> store(layer);
                case Operation.Plain plain
                when plain == Operation.Plain.PRODUCT || plain == Operation.Plain.MATMUL -> store(layer);
                case Operation.Checked(String subject) -> requireInRange(layer, subject);
                default -> {}
            }
        }
    }

    /** The tensor may be a new one, so call this where the scope is tidied. */
    final Tensor tensor(Layer layer) {
        Tensor known = stored.get(layer);
        return known == null ? compute(layer) : known;
    }

    Tensor compute(Layer layer) {
        IntFunction<Tensor> operand = index -> tensor(layer.operands().get(index));
        return switch (layer.operation()) {
            case Operation.Constant(HostTensor tensor) -> tensor.in(scope);
            case Operation.Hint hint ->
                hint.function()
                        .apply(layer.operands().stream().map(this::tensor).toList());
            case Operation.Affine(long factor, long addend) ->
                addend == 0
                        ? times(operand.apply(0), factor)
                        : times(operand.apply(0), factor).add(addend);
            case Operation.Sum(long factor) ->
                factor == -1
                        ? operand.apply(0).sub(operand.apply(1))
                        : operand.apply(0).add(times(operand.apply(1), factor));
            case Operation.Permute(List<Integer> order) ->
                operand.apply(0)
                        .permute(order.stream().mapToInt(Integer::intValue).toArray());
            case Operation.Checked _ -> operand.apply(0);
            case Operation.Plain.PRODUCT -> operand.apply(0).mul(operand.apply(1));
            case Operation.Plain.MATMUL -> operand.apply(0).matmul(operand.apply(1));
            case Operation.Plain.BROADCAST -> operand.apply(0).broadcastTo(layer.shape());
            case Operation.Plain.RESHAPE -> operand.apply(0).reshape(layer.shape());
            default -> throw new IllegalStateException("the " + layer + " is not computed");
        };
    }

    void requireInRange(Layer layer, String subject) {
        IntegerRange range = scope.tidyAll(() -> tensor(layer).entries().range());
        if (!layer.range().contains(range)) {
            throw new ArithmeticException("%s of %s has entries from %s, and the model allows %s"
                    .formatted(subject, layer.shape(), range, layer.range()));
        }
    }

    Values multiplicities(Lookups lookups, Table table, IntFunction<List<Values>> columns) {
        return lookups.multiplicities(scope, table, columns);
    }

    private void store(Layer layer) {
        stored.put(layer, Tensor.tidy(scope, () -> compute(layer)));
    }

    private static Tensor times(Tensor tensor, long factor) {
        return factor == 1 ? tensor : tensor.mul(factor);
    }
}

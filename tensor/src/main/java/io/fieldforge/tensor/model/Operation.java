package io.fieldforge.tensor.model;

import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Table;
import io.fieldforge.tensor.Tensor;
import java.util.List;
import java.util.function.Function;

/** What a {@link Layer} does to its operands. {@link Witness} computes each of these, and {@link Reduction} proves it. */
sealed interface Operation {
    /** The text that stands for this in a model's digest, so it is part of the format of proofs. */
    String description();

    /** The public input. */
    record Input() implements Operation {
        @Override
        public String description() {
            return "input";
        }
    }

    /** A tensor that the model's owner has committed to. */
    record Weights(String name) implements Operation {
        @Override
        public String description() {
            return "weights " + name;
        }
    }

    /** A tensor that both sides know. */
    record Constant(HostTensor tensor) implements Operation {
        @Override
        public String description() {
            return "constant";
        }
    }

    /** A tensor that the prover computes and commits to. Nothing binds it to its operands but the constraints of a {@link Checked} layer. */
    record Hint(Function<List<Tensor>, Tensor> function) implements Operation {
        @Override
        public String description() {
            return "hint";
        }
    }

    /** Each entry times a factor, which is not zero, plus an addend. */
    record Affine(long factor, long addend) implements Operation {
        @Override
        public String description() {
            return "affine " + factor + " " + addend;
        }
    }

    /** The first operand plus a multiple of the second. */
    record Sum(long factor) implements Operation {
        @Override
        public String description() {
            return "sum " + factor;
        }
    }

    /** The operand with its axes in another order. */
    record Permute(List<Integer> order) implements Operation {
        @Override
        public String description() {
            return "permute " + order;
        }
    }

    /** The first operand as it is. The others are the constraints that fix it, and keep it in the layer's range. */
    record Checked(String subject) implements Operation {
        @Override
        public String description() {
            return "checked";
        }
    }

    /** The constraint that the operands' entries at each place are a row of the table. */
    record Lookup(Table table) implements Operation {
        @Override
        public String description() {
            return "lookup";
        }
    }

    /** The operations that the shapes say all about. */
    enum Plain implements Operation {
        PRODUCT,
        MATMUL,
        BROADCAST,
        RESHAPE,
        /** The constraint that the operand is all zeros. */
        ZERO;

        @Override
        public String description() {
            return name();
        }
    }
}

/** Integer tensors, Hyrax commitments, lookups, and proofs of a neural network's inference. */
module io.fieldforge.tensor {
    requires transitive io.fieldforge.core;
    requires static org.jspecify;

    exports io.fieldforge.tensor;
    exports io.fieldforge.tensor.argument;
    exports io.fieldforge.tensor.model;
}

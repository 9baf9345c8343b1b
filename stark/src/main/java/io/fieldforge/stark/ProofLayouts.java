package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.stark.Postcard.Array;
import io.fieldforge.stark.Postcard.Option;
import io.fieldforge.stark.Postcard.Size;
import io.fieldforge.stark.Postcard.Struct;
import io.fieldforge.stark.Postcard.Vec;
import io.fieldforge.stark.Postcard.Word;

/** The types of Plonky3's proofs, for a field of 31 bits and its extension of degree 4. */
final class ProofLayouts {
    private static final int DEGREE = 4;
    private static final int FIELD_BITS = 31;
    private static final Postcard ELEMENT = new Word(Integer.BYTES);
    private static final Postcard EXTENDED = new Struct().with("value", new Array(DEGREE, ELEMENT));
    private static final Postcard VALUES = new Vec(EXTENDED);
    private static final Postcard DIGESTS = new Vec(new Array(8, ELEMENT));
    private static final Postcard CAP = new Struct().with("cap", DIGESTS);
    private static final Postcard PATHS = new Struct().with("sibling_hashes", DIGESTS);

    private static final Postcard FRI = new Struct()
            .with("commit_phase_commits", new Vec(CAP))
            .with("commit_pow_witnesses", new Vec(ELEMENT))
            .with(
                    "input_openings",
                    new Vec(new Struct()
                            .with("opened_values", new Vec(new Vec(new Vec(ELEMENT))))
                            .with("opening_proof", PATHS)))
            .with(
                    "commit_phase_openings",
                    new Vec(new Struct()
                            .with("log_arity", new Word(1))
                            .with("sibling_values", new Vec(VALUES))
                            .with("opening_proof", PATHS)))
            .with("final_poly", VALUES)
            .with("query_pow_witness", ELEMENT);

    private static final Postcard OPENED = new Struct()
            .with("trace_local", VALUES)
            .with("trace_next", new Option(VALUES))
            .with("preprocessed_local", new Option(VALUES))
            .with("preprocessed_next", new Option(VALUES))
            .with("quotient_chunks", new Vec(VALUES))
            .with("random", new Option(VALUES));

    private static final Postcard INSTANCE = new Struct()
            .with("base_opened_values", OPENED)
            .with("permutation_local", VALUES)
            .with("permutation_next", VALUES);

    static final Postcard SINGLE = new Struct()
            .with(
                    "commitments",
                    new Struct().with("trace", CAP).with("quotient_chunks", CAP).with("random", new Option(CAP)))
            .with("opened_values", OPENED)
            .with("opening_proof", FRI)
            .with("degree_bits", new Size());

    static final Postcard MACHINE = new Struct()
            .with(
                    "commitments",
                    new Struct()
                            .with("main", CAP)
                            .with("permutation", new Option(CAP))
                            .with("quotient_chunks", CAP)
                            .with("random", new Option(CAP)))
            .with("opened_values", new Struct().with("instances", new Vec(INSTANCE)))
            .with("opening_proof", FRI)
            .with("lookup_terminals", new Vec(new Option(EXTENDED)))
            .with("degree_bits", new Vec(new Size()));

    private ProofLayouts() {}

    static Postcard fri(Field field, Field extension) {
        if (field.primeField().bits() != FIELD_BITS || extension.degree() != DEGREE) {
            throw new InvalidInputException(
                    "a proof has a byte form in a field of 31 bits with an extension of degree 4, and not in "
                            + extension);
        }
        return FRI;
    }
}

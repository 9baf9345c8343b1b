package io.fieldforge.witness.evaluation;

import io.fieldforge.witness.lifting.NotSpecialised;

/** Some work depends on the inputs in a way that the graph cannot hold. A call around it becomes a region; with none, nothing is specialised. */
final class Dynamic extends NotSpecialised {
    private static final long serialVersionUID = 1;

    private Remedy remedy = Remedy.INTERPRET;

    enum Remedy {
        /** The innermost call assumes that a loop does not run, and is interpreted for the inputs where it does. */
        SPECULATE,
        INTERPRET,
        /** Interpreting the innermost call would only move the trouble to the next. */
        INTERPRET_OUTERMOST
    }

    Dynamic(String reason) {
        super(reason);
    }

    Dynamic forOutermostCall() {
        remedy = Remedy.INTERPRET_OUTERMOST;
        return this;
    }

    Dynamic forSpeculation() {
        remedy = Remedy.SPECULATE;
        return this;
    }

    Remedy remedy() {
        return remedy;
    }
}

package io.fieldforge.witness.evaluation;

/** How a stretch of a procedure ended. */
enum Outcome {
    /** It came to the place where it was to stop. */
    REACHED,
    RETURNED,
    /** No input goes on from here: each has failed, or has taken one of the frame's exits. */
    DEAD
}

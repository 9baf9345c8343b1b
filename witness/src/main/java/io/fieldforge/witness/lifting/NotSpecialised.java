package io.fieldforge.witness.lifting;

/** This circuit, or this input, is left to the module itself. The reason never quotes a value. */
public class NotSpecialised extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NotSpecialised(String reason) {
        super(reason, null, false, false);
    }
}

package io.fieldforge.witness.lifting;

/**
 * A function of the module, as instructions in an array. Each is its kind, and then the fields that its constant lists. A field in
 * capitals is an operand: the index of a local, and a number to add to it. Local 0 is always zero, and the parameters follow it.
 *
 * @param scalars operands that point to single variables, and so cannot lie within an array
 * @param isFunction whether it is one of circom's functions, which take their arguments on the stack, and the address and size of
 *     their result as parameters
 */
@SuppressWarnings("ArrayRecordComponent") // The arrays never change, and procedures are not compared.
public record Procedure(int[] code, int locals, int[] scalars, boolean isFunction) {
    /** local, first, scale, second, scale, offset: the weighted sum of two locals and a number. */
    public static final int LINEAR = 0;

    /** local, WebAssembly's opcode, A, B. */
    public static final int INTEGER = 1;

    /** local, A. */
    public static final int IS_ZERO = 2;

    /** local, bytes, ADDRESS. */
    public static final int LOAD = 3;

    /** bytes, ADDRESS, VALUE. */
    public static final int STORE = 4;

    /** local, PAGES: grows the memory by so many, and gives its size before. */
    public static final int GROW = 5;

    /** TARGET, SOURCE. */
    public static final int COPY = 6;

    /** The ordinal of a {@link FieldFunction}, RESULT, A, B. */
    public static final int FIELD = 7;

    /** local, the ordinal of a {@link FieldFunction} that returns an integer, A, B. */
    public static final int TEST = 8;

    /** TARGET, VALUE: makes an element of an integer. */
    public static final int FROM_INT = 9;

    /** CONDITION, the JOIN that ends the first arm, the start of the second, the JOIN that ends that. */
    public static final int IF = 10;

    /** Where to go on. */
    public static final int JOIN = 11;

    /** CONDITION, the end of the loop. */
    public static final int EXIT = 12;

    /** The start of the loop. */
    public static final int REPEAT = 13;

    /** local, whether the function is looked up in the table, FUNCTION, a count, ARGUMENTS. */
    public static final int CALL = 14;

    /** VALUE. */
    public static final int RETURN = 15;

    /** Logs the text in the buffer of messages. */
    public static final int LOG_TEXT = 16;

    /** Logs the shared value. */
    public static final int LOG_VALUE = 17;

    /** The module reports a failure here, or does something that we leave to Chicory. */
    public static final int FAIL = 18;

    static final Procedure FAILING = new Procedure(new int[] {FAIL}, 1, new int[0], false);
}

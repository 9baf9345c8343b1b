package io.fieldforge.witness.graph;

/**
 * A call or a loop whose course depends on the inputs too much to be laid out ahead. It is interpreted for each input, in a memory that
 * has only what is listed here.
 *
 * @param exit where the loop's test is in the procedure, or {@link #CALL}
 * @param locals for each local, 1 and its value, or two zeros if it is not known
 * @param words the address and the value of each integer that it reads, starting with the stack pointer
 * @param inputs the address of each cell that it is given
 * @param outputs the address of each cell under the stack pointer that it may change
 */
@SuppressWarnings("ArrayRecordComponent") // The arrays never change, and regions are not compared.
public record Region(int function, int exit, int[] locals, int[] words, int[] inputs, int[] outputs) {
    public static final int CALL = -1;
}

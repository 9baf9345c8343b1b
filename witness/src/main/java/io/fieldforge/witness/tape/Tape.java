package io.fieldforge.witness.tape;

import io.fieldforge.witness.graph.Op;
import io.fieldforge.witness.graph.Region;
import io.fieldforge.witness.lifting.LiftedModule;
import java.math.BigInteger;
import java.util.List;

/**
 * All that a circuit does with its inputs, as steps on registers. Nothing in it comes from any input.
 *
 * @param code for each step, its {@link Op} in the lowest byte under its result's register; then a and b; then c if it takes one
 * @param constants the values that the registers after the scratch ones start with
 * @param lists the registers of each list that a step reads
 * @param pages the memory that the module itself would take, in WebAssembly's pages
 */
@SuppressWarnings("ArrayRecordComponent") // The arrays never change, and tapes are not compared.
public record Tape(
        BigInteger modulus,
        int[] code,
        int registers,
        int wires,
        List<BigInteger> constants,
        List<int[]> lists,
        List<String> texts,
        List<Region> regions,
        int pages) {
    /** The size of a wire in a file. */
    public int valueBytes() {
        return LiftedModule.valueBytes(modulus);
    }

    public void writeTo(ArrayWriter out) {
        out.integer(modulus).ints(registers, wires, pages).ints(code);
        out.list(constants, out::integer).list(lists, out::ints).list(texts, out::text);
        out.list(
                regions,
                region -> out.ints(region.function(), region.exit())
                        .ints(region.locals())
                        .ints(region.words())
                        .ints(region.inputs())
                        .ints(region.outputs()));
    }

    public static Tape readFrom(ArrayReader in) {
        BigInteger modulus = in.integer();
        int[] sizes = in.ints();
        return new Tape(
                modulus,
                in.ints(),
                sizes[0],
                sizes[1],
                in.list(in::integer),
                in.list(in::ints),
                in.list(in::text),
                in.list(() -> {
                    int[] place = in.ints();
                    return new Region(place[0], place[1], in.ints(), in.ints(), in.ints(), in.ints());
                }),
                sizes[2]);
    }
}

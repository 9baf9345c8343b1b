package io.fieldforge.groth16;

import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.Wtns;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.Sections;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** The value of every wire, from a .wtns file, which is used where it lies. */
public final class Witness {
    private final Wtns wires;

    private Witness(MemorySegment wtns) {
        wires = Wtns.of(wtns);
        KnownCurve.withOrder(wires.field().modulus());
    }

    /**
     * Maps a .wtns file, until the witness is garbage.
     *
     * @param wtns the .wtns file
     * @throws InvalidInputException if it is malformed
     * @throws IOException if it cannot be read
     */
    public static Witness read(Path wtns) throws IOException {
        return of(Sections.map(wtns, Arena.ofAuto()));
    }

    /**
     * Reads the bytes of a .wtns file, which are not copied.
     *
     * @param wtns the .wtns file
     * @throws InvalidInputException if they are malformed
     */
    public static Witness of(MemorySegment wtns) {
        return new Witness(wtns);
    }

    /**
     * Returns the wires, as a new vector.
     *
     * @param scope the scope that the result goes to
     * @throws InvalidInputException with the index of the first that is past the modulus
     */
    public FieldVector toVector(Scope scope) {
        return wires.toVector(scope);
    }
}

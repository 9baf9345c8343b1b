package io.fieldforge.groth16;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** The value of every wire, from a .wtns file, which is used where it lies. */
public final class Witness {
    private static final int NEWEST_VERSION = 2;

    private final PrimeField field;
    private final MemorySegment values;

    private Witness(MemorySegment wtns) {
        Sections sections = new Sections(wtns, "wtns", NEWEST_VERSION);
        Cursor header = sections.open(1);
        field = KnownCurve.withOrder(header.modulus()).pairing().scalarField();
        values = sections.open(2).items(header.count(), field.byteLength(Encoding.LITTLE_ENDIAN));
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
        return scope.vector(field, values, Encoding.LITTLE_ENDIAN);
    }
}

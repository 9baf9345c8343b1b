package io.fieldforge.circom;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.sections.Cursor;
import io.fieldforge.spi.sections.Sections;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** The value of every wire of a circuit: a .wtns file, which is used where it lies. */
public final class Wtns {
    private static final int VERSION = 2;

    private final MemorySegment file;
    private final PrimeField field;
    private final MemorySegment values;

    private Wtns(MemorySegment file) {
        Sections sections = new Sections(file, "wtns", VERSION);
        Cursor header = sections.open(1);
        this.file = file;
        field = KnownCurve.field(header.modulus());
        values = sections.open(2).items(header.count(), field.byteLength(Encoding.LITTLE_ENDIAN));
    }

    /**
     * Maps a file, until the witness is garbage.
     *
     * @throws InvalidInputException if it is malformed
     * @throws IOException if it cannot be read
     */
    public static Wtns read(Path wtns) throws IOException {
        return of(Sections.map(wtns, Arena.ofAuto()));
    }

    /**
     * Reads the bytes of a file, which are not copied.
     *
     * @throws InvalidInputException if they are malformed
     */
    public static Wtns of(MemorySegment wtns) {
        return new Wtns(wtns);
    }

    /** Returns the field of the wires. */
    public PrimeField field() {
        return field;
    }

    /** Returns the bytes of the file. */
    public MemorySegment bytes() {
        return file.asReadOnly();
    }

    /**
     * Returns the wires, as a new vector. The first is 1, and the public ones follow it.
     *
     * @throws InvalidInputException with the index of the first that is past the modulus
     */
    public FieldVector toVector(Scope scope) {
        return scope.vector(field, values, Encoding.LITTLE_ENDIAN);
    }
}

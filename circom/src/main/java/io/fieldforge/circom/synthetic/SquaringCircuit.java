package io.fieldforge.circom.synthetic;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.format.SectionWriter;

/** The circuit w[j + 2] = (w[j + 1] + 3)·w[j + 1]. It has two more wires than constraints, and all but the first can be public. */
public record SquaringCircuit(PrimeField field, int constraints, int publicInputs) {
    public byte[] r1cs() {
        byte[] one = field.one().toBytes(Encoding.LITTLE_ENDIAN);
        byte[] three = field.element(3).toBytes(Encoding.LITTLE_ENDIAN);
        return SectionWriter.toBytes("r1cs", 1, 3, file -> {
            file.section(
                    1,
                    SectionWriter.modulus(field),
                    SectionWriter.ints(constraints + 2, 0, publicInputs, 0, constraints + 2, 0, constraints));
            file.begin(2, constraints * (7L * Integer.BYTES + 4L * one.length));
            for (int j = 0; j < constraints; j++) {
                file.write(SectionWriter.join(SectionWriter.ints(2, 0), three, SectionWriter.ints(j + 1), one));
                file.write(SectionWriter.join(SectionWriter.ints(1, j + 1), one, SectionWriter.ints(1, j + 2), one));
            }
            file.begin(3, (constraints + 2L) * Long.BYTES);
            for (int wire = 0; wire < constraints + 2; wire++) {
                file.write(SectionWriter.ints(wire, 0));
            }
        });
    }

    public byte[] wtns(FieldElement start) {
        FieldElement three = field.element(3);
        return SectionWriter.toBytes("wtns", 2, 2, file -> {
            file.section(1, SectionWriter.modulus(field), SectionWriter.ints(constraints + 2));
            file.begin(2, (constraints + 2L) * field.byteLength(Encoding.LITTLE_ENDIAN))
                    .write(field.one().toBytes(Encoding.LITTLE_ENDIAN));
            FieldElement wire = start;
            for (int j = 0; j <= constraints; j++, wire = wire.add(three).mul(wire)) {
                file.write(wire.toBytes(Encoding.LITTLE_ENDIAN));
            }
        });
    }
}

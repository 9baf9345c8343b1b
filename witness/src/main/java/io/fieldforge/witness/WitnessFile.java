package io.fieldforge.witness;

import io.fieldforge.circom.Wtns;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.SectionWriter;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;

/** The bytes of a .wtns file, whose wires are written in place from {@code start} on. A prover uploads them from there too. */
@SuppressWarnings("ArrayRecordComponent") // The array is shared on purpose, and files are not compared.
record WitnessFile(byte[] bytes, int start) {
    static WitnessFile ofZeros(BigInteger modulus, int valueBytes, int wires) {
        byte[] header = SectionWriter.toBytes("wtns", 2, 2, file -> {
            file.section(1, SectionWriter.modulus(KnownCurve.field(modulus)), SectionWriter.ints(wires));
            file.begin(2, (long) wires * valueBytes);
        });
        return new WitnessFile(Arrays.copyOf(header, header.length + wires * valueBytes), header.length);
    }

    Wtns toWtns() {
        return Wtns.of(MemorySegment.ofArray(bytes));
    }
}

package io.fieldforge.groth16.synthetic;

import static io.fieldforge.circom.format.SectionWriter.ints;
import static io.fieldforge.circom.format.SectionWriter.join;
import static io.fieldforge.circom.format.SectionWriter.modulus;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Scope;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * The circuit w[j + 2] = (w[j + 1] + 3)·w[j + 1], as the bytes of a .zkey and a .wtns file. The key's secrets are known, so
 * it is insecure. As in snarkjs, the constraints are followed by a row of A for each public wire and for the constant.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer comes from allocate.
public record SquaringChain(byte[] zkey, byte[] wtns) {
    /** There are two more wires than constraints, and all but the first can be public. */
    public static SquaringChain of(Scope scope, Pairing pairing, int constraints, int publicInputs) {
        PrimeField field = pairing.scalarField();
        ByteBuffer values = littleEndian((constraints + 2L) * field.byteLength(Encoding.LITTLE_ENDIAN))
                .put(field.one().toBytes(Encoding.LITTLE_ENDIAN));
        FieldElement three = field.element(3);
        Stream.iterate(field.random(new Random(1)), wire -> wire.add(three).mul(wire))
                .limit(constraints + 1L)
                .forEach(wire -> values.put(wire.toBytes(Encoding.LITTLE_ENDIAN)));
        byte[] wtns = container("wtns", 2, List.of(join(modulus(field), ints(constraints + 2)), values.array()));
        return new SquaringChain(new KeyMaker(scope, pairing, constraints, publicInputs).zkey(), wtns);
    }

    /** Sections are numbered from 1, and written last first, since a reader must take any order. */
    static byte[] container(String tag, int version, List<byte[]> sections) {
        ByteBuffer file = littleEndian(12
                + sections.stream().mapToLong(section -> 12L + section.length).sum());
        file.put(tag.getBytes(UTF_8)).putInt(version).putInt(sections.size());
        for (int i = sections.size() - 1; i >= 0; i--) {
            file.putInt(i + 1).putLong(sections.get(i).length).put(sections.get(i));
        }
        return file.array();
    }







    static ByteBuffer littleEndian(long bytes) {
        if (bytes >= Integer.MAX_VALUE) {
            throw new InvalidInputException("a generated key must be under 2 GiB");
        }
        return ByteBuffer.allocate((int) bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}

package io.fieldforge.groth16.synthetic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.synthetic.SquaringCircuit;
import io.fieldforge.compute.Scope;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;

/**
 * A {@link SquaringCircuit}, as the bytes of a .zkey and a .wtns file. The key's secrets are known, so
 * it is insecure. As in snarkjs, the constraints are followed by a row of A for each public wire and for the constant.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer comes from allocate.
public record SquaringChain(byte[] zkey, byte[] wtns) {
    /** There are two more wires than constraints, and all but the first can be public. */
    public static SquaringChain of(Scope scope, Pairing pairing, int constraints, int publicInputs) {
        PrimeField field = pairing.scalarField();
        byte[] wtns = new SquaringCircuit(field, constraints, publicInputs).wtns(field.random(new Random(1)));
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

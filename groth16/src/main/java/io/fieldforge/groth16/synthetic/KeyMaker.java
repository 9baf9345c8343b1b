package io.fieldforge.groth16.synthetic;

import static io.fieldforge.circom.format.SectionWriter.ints;
import static io.fieldforge.circom.format.SectionWriter.join;
import static io.fieldforge.circom.format.SectionWriter.modulus;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Groth16's setup for a {@link SquaringChain}, from seeded secrets. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer comes from allocate.
record KeyMaker(Scope scope, Pairing pairing, int constraints, int publicInputs) {
    byte[] zkey() {
        Random random = new Random(2);
        PrimeField field =
                pairing.scalarField().withGenerator(pairing.scalarField().element(5));
        FieldElement tau = field.random(random);
        FieldElement alpha = field.random(random);
        FieldElement beta = field.random(random);
        FieldElement gamma = field.random(random);
        FieldElement delta = field.random(random);
        int size = Integer.highestOneBit(2 * (constraints + publicInputs) + 1);
        int wires = constraints + 2;
        LongFunction<FieldVector> lagrange =
                count -> scope.powers(field.one(), tau, count).inverseNttInPlace(Domain.of(field, count));

        // Each wire's polynomial in A, B and C, at τ.
        FieldVector rows = lagrange.apply(size);
        FieldVector own = rows.slice(0, constraints);
        FieldVector v = scope.zeros(field, 1).concat(own).pad(wires);
        FieldVector u =
                v.add(rows.slice(constraints, constraints + publicInputs + 1L).pad(wires));
        u.slice(0, 1).addInPlace(own.sum().mul(field.element(3)));
        FieldVector mixed =
                scope.zeros(field, 2).concat(own).addScaledInPlace(u, beta).addScaledInPlace(v, alpha);

        Point g1 = pairing.g1().generator();
        Point g2 = pairing.g2().generator();
        byte[][] fixed = Stream.of(
                        g1.mul(alpha), g1.mul(beta), g2.mul(beta), g2.mul(gamma), g1.mul(delta), g2.mul(delta))
                .map(point -> point.toBytes(Encoding.MONTGOMERY))
                .toArray(byte[][]::new);
        return SquaringChain.container(
                "zkey",
                1,
                List.of(
                        ints(1),
                        join(
                                modulus(pairing.g1().baseField().primeField()),
                                modulus(field),
                                ints(wires, publicInputs, size),
                                join(fixed)),
                        multiples(g1, mixed.slice(0, publicInputs + 1L).div(gamma)),
                        coefficients(field),
                        multiples(g1, u),
                        multiples(g1, v),
                        multiples(g2, v),
                        multiples(g1, mixed.slice(publicInputs + 1L, wires).div(delta)),
                        multiples(g1, lagrange.apply(2L * size).columns(2, 1, 2).div(delta))));
    }

    private byte[] coefficients(PrimeField field) {
        int valueBytes = field.byteLength(Encoding.MONTGOMERY);
        FieldElement radix = field.element(2).pow((long) Byte.SIZE * valueBytes);
        byte[] one = radix.toBytes(Encoding.MONTGOMERY);
        byte[] three = radix.mul(field.element(3)).toBytes(Encoding.MONTGOMERY);
        long count = 3L * constraints + publicInputs + 1;
        ByteBuffer section = SquaringChain.littleEndian(Integer.BYTES + count * (3 * Integer.BYTES + valueBytes))
                .putInt((int) count);
        for (int row = 0; row < constraints; row++) {
            section.putInt(0).putInt(row).putInt(0).put(three);
            section.putInt(0).putInt(row).putInt(row + 1).put(one);
            section.putInt(1).putInt(row).putInt(row + 1).put(one);
        }
        IntStream.rangeClosed(0, publicInputs)
                .forEach(wire -> section.putInt(0)
                        .putInt(constraints + wire)
                        .putInt(wire)
                        .put(one));
        return section.array();
    }

    private byte[] multiples(Point base, FieldVector scalars) {
        try (PointVector points = scope.multiples(base, scalars)) {
            return points.toBytes(Encoding.MONTGOMERY);
        }
    }
}

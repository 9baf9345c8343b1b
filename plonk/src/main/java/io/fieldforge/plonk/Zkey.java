package io.fieldforge.plonk;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.Protocol;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.circom.proving.PointUpload;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.sections.Cursor;
import io.fieldforge.spi.sections.Sections;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A PLONK .zkey file whose header is checked. A polynomial in it is its n coefficients and then its values on the subgroup of 4n, in
 * Montgomery form.
 */
final class Zkey {
    static final int SECTIONS = 14;
    static final int HEADER = 2;
    static final int ADDITIONS = 3;
    static final int FIRST_WIRE_MAP = 4;
    static final int FIRST_SELECTOR = 7;
    static final int PERMUTATION = 12;
    static final int LAGRANGE = 13;
    static final int POWERS = 14;
    static final int SELECTORS = 5;
    static final int BLOWUP = 4;

    /** The blinded quotient's last part has this many coefficients more than there are rows. */
    static final int EXTRA_POWERS = 6;

    /** With fewer, the quotient would not fit four times the rows. */
    static final int MIN_ROWS = 8;

    final Sections sections;
    final PlonkVerifyingKey key;

    /** Of the circuit and of the additions together. */
    final int wires;

    final int additions;
    final int gates;

    Zkey(MemorySegment file) {
        sections = Protocol.PLONK.open(file);
        Cursor header = sections.open(HEADER);
        KnownCurve curve = KnownCurve.withBase(header.modulus());
        Pairing pairing = curve.pairing();
        boolean sameCurve = KnownCurve.withOrder(header.modulus()) == curve;
        wires = header.count();
        int publicInputs = header.count();
        int rows = header.count();
        additions = header.count();
        gates = header.count();
        if (!sameCurve || publicInputs >= wires - additions || gates > rows || rows < MIN_ROWS) {
            throw new InvalidInputException(
                    "the header is damaged: its moduli, wires, gates and rows do not fit each other");
        }
        key = SnarkJson.named(
                "the header",
                () -> new PlonkVerifyingKey(
                        curve.domain(rows),
                        publicInputs,
                        header.element(pairing.scalarField()),
                        header.element(pairing.scalarField()),
                        Stream.generate(() -> header.point(pairing.g1()))
                                .limit(SELECTORS + Gates.WIRES)
                                .toList(),
                        header.point(pairing.g2()),
                        false));
    }

    /** The coefficients of the selectors, and then of the permutation's three polynomials. */
    List<FieldVector> polynomials(Scope scope) {
        Field field = key.rows().field();
        long bytes = key.rows().size() * field.byteLength(Encoding.MONTGOMERY);
        return IntStream.range(0, SELECTORS + Gates.WIRES)
                .mapToObj(i -> i < SELECTORS
                        ? sections.open(FIRST_SELECTOR + i).items(bytes, 1 + BLOWUP)
                        : sections.open(PERMUTATION)
                                .items(bytes, Gates.WIRES * (1 + BLOWUP))
                                .asSlice((i - SELECTORS) * bytes * (1 + BLOWUP)))
                .map(polynomial -> SnarkJson.named(
                        "the key's polynomials",
                        () -> scope.vector(field, polynomial.asSlice(0, bytes), Encoding.MONTGOMERY)))
                .toList();
    }

    PointVector powers(Scope scope, PointUpload upload) {
        Curve curve = key.pairing().g1();
        MemorySegment bytes =
                sections.open(POWERS).items(key.rows().size() + EXTRA_POWERS, curve.byteLength(Encoding.MONTGOMERY));
        return SnarkJson.named("the key's powers", () -> upload.apply(scope, curve, bytes, Encoding.MONTGOMERY));
    }
}

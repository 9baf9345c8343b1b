package io.fieldforge.circom.synthetic;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.format.Ceremony;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Random;

/** A prepared .ptau file from seeded secrets, so it is insecure. Knowing them spares the transforms of points. */
public final class KnownCeremony {
    private KnownCeremony() {}

    public static void write(Engine engine, Pairing pairing, int power, OutputStream out) throws IOException {
        Random random = new Random(3);
        PrimeField field = pairing.scalarField();
        FieldElement tau = field.random(random);
        FieldElement beta = field.random(random);
        Point g1 = pairing.g1().generator();
        List<Point> bases = List.of(g1, pairing.g2().generator(), g1.mul(field.random(random)), g1.mul(beta));
        SectionWriter file = Ceremony.startPrepared(out, pairing, power);
        for (Ceremony.Series series : Ceremony.Series.values()) {
            try (Scope scope = engine.scope()) {
                file.section(
                        series.section(),
                        scope.multiples(
                                bases.get(series.ordinal()), scope.powers(field.one(), tau, series.count(power))));
            }
        }
        file.section(Ceremony.BETA_G2, pairing.g2().generator().mul(beta).toBytes(Encoding.MONTGOMERY));
        file.section(Ceremony.CONTRIBUTIONS, SectionWriter.ints(0));
        for (Ceremony.Series series : Ceremony.Series.values()) {
            try (Scope scope = engine.scope()) {
                FieldVector values = scope.zeros(field, 0);
                for (long rows = 1; rows <= series.mostRows(power); rows *= 2) {
                    FieldVector powers = scope.powers(field.one(), tau, Math.min(rows, series.count(power)))
                            .pad(rows);
                    values = values.concat(
                            powers.inverseNttInPlace(KnownCurve.of(pairing).domain(rows)));
                }
                file.section(series.lagrangeSection(), scope.multiples(bases.get(series.ordinal()), values));
            }
        }
    }
}

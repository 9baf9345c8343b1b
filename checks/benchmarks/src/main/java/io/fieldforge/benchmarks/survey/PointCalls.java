package io.fieldforge.benchmarks.survey;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.checks.cases.PairingCases;
import io.fieldforge.compute.Bases;
import io.fieldforge.compute.DeviceGroup;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.PointVector;
import io.fieldforge.hash.HashToCurve;
import io.fieldforge.spi.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Vectors of points. The sample's field is the curve's base field, and costs are its products. */
record PointCalls(Curve curve) {
    /** An affine addition, with its share of an inversion. */
    private static final int ADDITION = 6;

    /** By GLV: 128 doublings of 7 products, and 43 mixed additions of 11, after a table of 8 points. */
    static final int SCALING = 1500;

    /** Two square roots, and the cofactor. */
    static final int HASH = 1900;

    /** A square root, by sliding windows. */
    private static final int ROOT = 460;

    /** 128 doublings. */
    private static final int SUBGROUP_CHECK = 1000;

    /** The FFTs take this many times fewer points. */
    private static final int FFT_SHARE = 8;

    private static final long TABLE_BYTES = 1L << 30;

    /** Pippenger's method at its best window, for each term: an addition for each window, and two for each bucket. */
    static double msm(long terms, int bits) {
        return IntStream.rangeClosed(1, 24)
                .mapToDouble(window ->
                        Math.ceilDiv(bits, window) * ADDITION * (1 + Math.scalb(1.0, window) / (double) terms))
                .min()
                .orElseThrow();
    }

    void arithmetic(Sample s) {
        PrimeField field = curve.scalarField();
        Point g = curve.generator();
        FieldVector scalars = s.batch(field, 1);
        FieldVector k = s.withoutRows(scalars);
        PointVector batch = s.scope.multiples(g, s.batch(field, 2));
        PointVector p = s.withoutRows(batch);
        PointVector q = s.scope.multiples(g, k);
        FieldElement c = field.random(new Random(3));
        Bases bases = p.toBases();
        Bases row = batch.slice(0, Math.min(s.rowLength, 256)).toBases();
        Bases tabled = bases.precomputed(TABLE_BYTES);
        MemorySegment encoded = MemorySegment.ofArray(k.toBytes(Encoding.LITTLE_ENDIAN));
        // The last doublings of an MSM follow one another.
        Cost msm = s.each(msm(s.length, field.bits()), 2).plus(Cost.onHost(7.0 * field.bits()));
        Cost rowMsms = s.each(msm(row.length(), field.bits()), 2);
        s.add("PointVector.add", s.each(ADDITION, 6), () -> p.add(q));
        s.add("PointVector.sub", s.each(ADDITION, 6), () -> p.sub(q));
        s.add("PointVector.neg", s.each(0, 4), p::neg);
        s.add("PointVector.sum", s.each(ADDITION, 2), p::sum);
        s.add("PointVector.mul", s.each(SCALING, 4), () -> p.mul(k));
        s.add("PointVector.mul/scalar", s.each(SCALING, 4), () -> p.mul(c));
        s.add("PointVector.mulRows", s.each(SCALING, 4), () -> batch.mulRows(scalars.slice(0, 4)));
        s.add("multiples", s.each(ADDITION * Math.ceilDiv(field.bits(), 8), 2), () -> s.scope.multiples(g, k));
        s.add("PointVector.msm", msm, () -> p.msm(k));
        s.add("msmRows", rowMsms, () -> batch.msmRows(scalars, row.length()));
        HashToCurve hash = HashToCurve.of(curve, "SURVEY");
        List<byte[]> messages = PairingCases.messages(new Random(1), (int) s.length, (int) s.length);
        s.add("HashToCurve.hashAll", s.each(HASH, 2), () -> hash.hashAll(s.scope, messages));
        s.add("HashToCurve.generators", s.each(HASH, 2), () -> hash.generators(s.scope, s.length));
        s.add("toBases", s.each(0, 4), p::toBases);
        s.add("Bases.msm", msm, () -> bases.msm(k));
        s.add("shareAsBases", s.each(0, 4), () -> p.copy().shareAsBases());
        s.add("Bases.msm/table", msm, () -> tabled.msm(k));
        s.add(
                "Bases.msm/bytes",
                msm.plus(s.transfer(field.byteLength(Encoding.LITTLE_ENDIAN))),
                () -> bases.msm(encoded, Encoding.LITTLE_ENDIAN));
        s.add("msmBatch", rowMsms, () -> row.msmBatch(scalars));
        s.add(
                "msmBatch/groups",
                s.each(msm(row.length() / 2, field.bits()), 2),
                () -> row.msmBatch(scalars, row.length() / 2));
        s.add(
                "precomputed",
                s.each(7.0 * field.bits(), 32),
                () -> s.rows == 1 ? bases.precomputed(TABLE_BYTES) : bases.precomputed(TABLE_BYTES, s.length / 2));

        Domain domain = Domain.of(field, Math.max(2, s.rowLength / FFT_SHARE));
        PointVector some = batch.slice(0, s.rows * domain.size());
        Cost fft = s.each(SCALING * domain.logSize() / 2.0, 4).times((double) some.length() / (double) s.length);
        Cost scaled = s.each(SCALING, 0).times((double) some.length() / (double) s.length);
        s.add("fft", fft, () -> some.fft(domain));
        s.add("fft/reversed", fft, () -> some.fft(domain, Ordering.NATURAL_TO_REVERSED));
        s.add("inverseFft", fft.plus(scaled), () -> some.inverseFft(domain));
        s.add("inverseFft/reversed", fft.plus(scaled), () -> some.inverseFft(domain, Ordering.REVERSED_TO_NATURAL));
        s.add("convolve", fft.times(2), () -> some.convolve(scalars.slice(0, domain.size())));
    }

    void transfers(Sample s) {
        PointVector p = s.scope.multiples(curve.generator(), s.vector(curve.scalarField(), 1));
        Engine engine = s.scope.engine();
        Encoding compressed = curve.compressedEncoding();
        byte[] shortForm = p.toBytes(compressed);
        MemorySegment whole = MemorySegment.ofArray(p.toBytes(Encoding.BIG_ENDIAN));
        MemorySegment target = Arena.ofAuto().allocate(whole.byteSize());
        List<Point> list = p.toList();
        Cost moved = s.each(2, 4).plus(s.transfer(curve.byteLength(Encoding.BIG_ENDIAN)));
        Cost checked = moved.plus(s.each(3 + SUBGROUP_CHECK, 0));
        // The host checks that each point from a device is on its curve, with all of its threads.
        Cost downloaded = moved.plus(s.hostValues().times(3.0 / Workers.threads()));
        s.add("points/compressed", checked.plus(s.each(ROOT, 0)), () -> s.scope.points(curve, shortForm, compressed));
        s.add("points", checked, () -> s.scope.points(curve, whole, Encoding.BIG_ENDIAN));
        s.add(
                "pointsWithoutSubgroupCheck",
                moved.plus(s.each(3, 0)),
                () -> s.scope.pointsWithoutSubgroupCheck(curve, whole, Encoding.BIG_ENDIAN));
        s.add("uncheckedPoints", moved, () -> s.scope.uncheckedPoints(curve, whole, Encoding.BIG_ENDIAN));
        s.add("points/list", moved.plus(s.hostValues()), () -> s.scope.points(curve, list));
        s.add("bases/list", moved.plus(s.hostValues()), () -> engine.bases(curve, list));
        s.add("bases/compressed", checked.plus(s.each(ROOT, 0)), () -> engine.bases(curve, shortForm, compressed));
        s.add("PointVector.get", Cost.onHost(3), () -> p.get(1));
        s.add("PointVector.toList", downloaded.plus(s.hostValues()), p::toList);
        s.add("PointVector.toBytes", downloaded, () -> p.toBytes(compressed));
        s.add("PointVector.copyTo", downloaded, () -> {
            p.copyTo(target, Encoding.BIG_ENDIAN);
            return target;
        });

        PrimeField field = curve.scalarField();
        DeviceGroup group = DeviceGroup.of(List.of(engine));
        MemorySegment scalars = MemorySegment.ofArray(s.vector(field, 2).toBytes(Encoding.BIG_ENDIAN));
        Domain domain = Domain.of(field, Long.highestOneBit(s.length));
        MemorySegment row = scalars.asSlice(0, domain.size() * field.byteLength(Encoding.BIG_ENDIAN));
        MemorySegment out = Arena.ofAuto().allocate(row.byteSize());
        MemorySegment back = Arena.ofAuto().allocate(row.byteSize());
        s.add(
                "DeviceGroup.msm",
                checked.plus(s.each(msm(s.length, field.bits()), 0)),
                () -> group.msm(curve, whole, Encoding.BIG_ENDIAN, scalars, Encoding.BIG_ENDIAN));
        s.add("DeviceGroup.ntt", s.ntt().plus(moved).times(2), () -> {
            group.ntt(row, out, Encoding.BIG_ENDIAN, domain);
            group.inverseNtt(out, back, Encoding.BIG_ENDIAN, domain);
            return List.of(out, back);
        });
    }

    /** A pair takes 4,500 products, and a final exponentiation 8,500. */
    static void pairings(Sample s, Pairing pairing) {
        PointVector first = s.scope.multiples(pairing.g1().generator(), s.vector(pairing.scalarField(), 1));
        PointVector second = s.scope.multiples(pairing.g2().generator(), s.vector(pairing.scalarField(), 2));
        Cost loops = s.each(4500, 6).plus(Cost.onHost(8500));
        s.add("PointVector.pairWith", loops, () -> first.pairWith(second));
        s.add("PointVector.millerLoop", loops, () -> first.millerLoop(second).finalExponentiation());
        s.add(
                "PointVector.pairRowsWith",
                s.each(15_500, 6).plus(s.transfer(12.0 * s.field.byteLength(Encoding.MONTGOMERY))),
                () -> first.pairRowsWith(second, 1));
    }
}

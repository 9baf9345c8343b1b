package io.fieldforge.benchmarks.survey;

import io.fieldforge.algebra.Bls12377;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Some rows that share their inputs.
 *
 * @param logLarge log₂ of the items of a large sample
 */
record Family(String name, String subject, Field field, int logLarge, List<Size> sizes, Consumer<Sample> rows) {
    private static final List<Size> ALL = List.of(Size.values());
    private static final List<Size> SINGLE_VALUES = List.of(Size.TINY);

    /** A large sample on a GPU has 2^4 times the elements, and 2^7 times the points. */
    static List<Family> all(Device device) {
        int logElements = device.isGpu() ? 24 : 20;
        int logPoints = device.isGpu() ? 19 : 12;
        List<Family> all = new ArrayList<>();
        for (Field field :
                List.of(Bn254.FR, SmallFields.GOLDILOCKS, SmallFields.KOALA_BEAR, SmallFields.KOALA_BEAR_4)) {
            BiConsumer<String, Consumer<Sample>> add =
                    (name, rows) -> all.add(new Family(name, field.name(), field, logElements, ALL, rows));
            all.add(new Family("host", field.name(), field, 0, SINGLE_VALUES, HostCalls::elements));
            all.add(new Family("host", field.name(), field, 0, SINGLE_VALUES, HostCalls::polynomials));
            add.accept("vector", VectorCalls::elementWise);
            add.accept("reduction", VectorCalls::reductions);
            add.accept("move", MoveCalls::onDevice);
            add.accept("transfer", MoveCalls::transfers);
            add.accept("transform", VectorCalls::transforms);
            add.accept("expression", VectorCalls::expressions);
            add.accept("polynomial", PolynomialCalls::univariate);
            add.accept("evaluation", PolynomialCalls::evaluations);
            add.accept("multilinear", PolynomialCalls::multilinear);
        }
        for (Field field : List.of(Secp256k1.FP, SmallFields.MERSENNE_31)) {
            all.add(new Family("polynomial", field.name(), field, logElements - 4, ALL, PolynomialCalls::withFewRoots));
        }
        all.add(new Family("integers", Bn254.FR.name(), Bn254.FR, logElements, ALL, IntegerCalls::all));
        for (Curve curve : List.of(Bn254.G1, Bls12381.G1, Bls12381.G2)) {
            all.add(new Family(
                    "host", curve.name(), curve.baseField(), 0, SINGLE_VALUES, s -> HostCalls.points(s, curve)));
            all.add(new Family(
                    "points", curve.name(), curve.baseField(), logPoints, ALL, new PointCalls(curve)::arithmetic));
            all.add(new Family(
                    "transfer", curve.name(), curve.baseField(), logPoints, ALL, new PointCalls(curve)::transfers));
        }
        // On a GPU, this curve's tables are in Edwards form, which has kernels of its own.
        all.add(new Family(
                "points", Bls12377.G1.name(), Bls12377.FP, logPoints, ALL, new PointCalls(Bls12377.G1)::arithmetic));
        Field base = Bls12381.FP;
        all.add(new Family("pairing", "bn254", Bn254.FP, 0, SINGLE_VALUES, s -> HostCalls.pairings(s, Bn254.PAIRING)));
        all.add(new Family(
                "pairing", "bls12-381", base, 0, SINGLE_VALUES, s -> HostCalls.pairings(s, Bls12381.PAIRING)));
        all.add(new Family(
                "pairs", "bls12-381", base, logPoints - 4, ALL, s -> PointCalls.pairings(s, Bls12381.PAIRING)));
        all.add(new Family("hash", "koalabear", SmallFields.KOALA_BEAR, logElements, ALL, HashCalls::narrow));
        all.add(new Family("hash", Bn254.FR.name(), Bn254.FR, logPoints + 1, ALL, HashCalls::wide));
        all.add(new Family("kzg", "bls12-381", base, logPoints, ALL, KzgCalls::scheme));
        all.add(new Family("setup", "bls12-381", base, logPoints, List.of(Size.TINY, Size.LARGE), KzgCalls::setups));
        all.add(new Family(
                "blobs", "bls12-381", base, logPoints, ALL, s -> KzgCalls.ethereum(s, device.isGpu() ? 72 : 4)));
        List<Size> ends = List.of(Size.TINY, Size.LARGE);
        for (Field field : List.of(Bn254.FR, SmallFields.KOALA_BEAR)) {
            all.add(new Family(
                    "command", field.name(), field, logElements - 2, ends, s -> new CommandCalls(s).onElements()));
        }
        all.add(new Family("command", "bls12-381", base, logPoints, ends, s -> new CommandCalls(s).onPoints()));
        all.add(new Family("command", "circom", Bn254.FP, logPoints - 1, ends, s -> new CommandCalls(s).onCircuits()));
        return all;
    }

    List<Row> on(Scope scope, Size size) {
        Sample sample = new Sample(scope, field, size, logLarge);
        rows.accept(sample);
        return sample.table();
    }
}

package io.fieldforge.checks.cases;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Device;
import io.fieldforge.hash.ByteHash;
import io.fieldforge.hash.Merkle;
import io.fieldforge.hash.Poseidon2;
import io.fieldforge.poly.VariableOrder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One line of {@code selftest}: cases on one subject, at sizes that reach a device's methods for large jobs. */
record Check(String name, Consumer<Case> body) {
    /** An odd length, past one group of threads. */
    private static final int LENGTH = 1031;

    private static final int TERMS = 2053;

    static List<Check> allFor(Device device) {
        List<Field> fields = Stream.concat(Catalogue.fieldNames().stream(), Catalogue.binomialFieldNames().stream())
                .map(Catalogue::field)
                .toList();
        List<PrimeField> primes = fields.stream()
                .filter(field -> field.degree() == 1)
                .map(Field::primeField)
                .toList();

        List<PrimeField> varied = List.of(Bls12381.FR, Secp256k1.FP, SmallFields.GOLDILOCKS, SmallFields.BABY_BEAR);
        List<Check> all = Stream.of(
                        on(fields, "vector", (one, field) -> FieldCases.vectors(one, field, LENGTH)),
                        on(
                                primes.stream()
                                        .filter(prime -> !prime.equals(SmallFields.MERSENNE_31))
                                        .toList(),
                                "ntt",
                                Check::transforms),
                        on(
                                        List.of(Bls12381.FR, SmallFields.GOLDILOCKS, SmallFields.BABY_BEAR),
                                        "long ntt",
                                        FieldCases::longNtt)
                                .filter(_ -> device.isGpu()),
                        points(device),
                        on(varied, "scan and move", (one, field) -> FieldCases.moves(one, field, 40, LENGTH)),
                        on(
                                List.of(
                                        Bn254.FR,
                                        SmallFields.GOLDILOCKS,
                                        SmallFields.KOALA_BEAR,
                                        SmallFields.KOALA_BEAR_4),
                                "rows and blocks",
                                (one, field) -> {
                                    IntStream.of(1, 3, 16, 33, 2100)
                                            .forEach(rowLength ->
                                                    BlockCases.all(one, field, 2 + 8300 / rowLength, rowLength));
                                }),
                        on(varied, "expression", (one, field) -> {
                            ExpressionCases.expressions(one, field, 2, LENGTH);
                            ExpressionCases.expressions(one, field, 200, LENGTH);
                            ExpressionCases.lookups(one, field, LENGTH, 3 * LENGTH);
                        }),
                        Stream.of(new Check("segments", one -> FieldCases.segments(one, Bn254.FR, 60, 2 * LENGTH))),
                        polynomials(varied),
                        Stream.of(new Check("mixed fields", one -> {
                            FieldCases.mixedFields(one, SmallFields.KOALA_BEAR_4, 14);
                            FieldCases.mixedProducts(one, SmallFields.KOALA_BEAR_4, LENGTH);
                        })),
                        on(
                                List.of(Bls12381.FR, Bn254.FR),
                                "sumcheck, with a planted false claim,",
                                (one, field) -> Stream.of(VariableOrder.values())
                                        .forEach(order -> PolynomialCases.sumcheck(one, field, 10, order))),
                        Stream.of(Bls12381.PAIRING, Bn254.PAIRING)
                                .map(pairing -> new Check("fk20 " + pairing.g1(), one -> KzgCases.fk20(one, pairing))),
                        Stream.of(new Check("kzg cells, with a planted wrong cell", KzgCases::blobs)),
                        pairings(),
                        hashes(),
                        tensors(),
                        starks(),
                        on(primes, "custom kernel", FieldCases::customKernel)
                                .filter(_ -> device.kind() != Device.Kind.CPU),
                        on(
                                varied,
                                "planted value past the modulus of",
                                (one, field) -> FieldCases.valuePastTheModulus(one, field, LENGTH)))
                .flatMap(Function.identity())
                .toList();
        Set<String> planted = Set.of("vector " + Bls12381.FR, "ntt " + Bls12381.FR, "msm " + Bls12381.G1);
        return Stream.concat(
                        all.stream(),
                        all.stream()
                                .filter(check -> planted.contains(check.name))
                                .map(Check::withPlantedError))
                .toList();
    }

    private static Stream<Check> polynomials(List<PrimeField> varied) {
        return Stream.of(
                        on(varied, "poly", (one, field) -> {
                            PolynomialCases.polynomials(one, field, 1100, 130);
                            PolynomialCases.polynomials(one, field, 1100, 3);
                            PolynomialCases.polynomials(one, field, 4500, 35);
                            PolynomialCases.longPolynomials(one, field, 20_001, 1300);
                        }),
                        on(List.of(Secp256k1.FP, SmallFields.MERSENNE_31), "poly with few roots", (one, field) -> {
                            PolynomialCases.polynomials(one, field, 1100, 520);
                            PolynomialCases.longPolynomials(one, field, 5001, 1300);
                        }),
                        on(varied, "interpolation", (one, field) -> PolynomialCases.interpolation(one, field, 130)))
                .flatMap(Function.identity());
    }

    private static Stream<Check> points(Device device) {
        List<Curve> curves =
                Catalogue.curveNames().stream().map(Catalogue::curve).toList();
        return Stream.of(
                        onPoints(curves, "msm", (one, points) -> points.msmOfDistinctBases(one, TERMS)),
                        onPoints(curves, "ec-fft", (one, points) -> {
                            points.fft(one, 3);
                            points.vectors(one, 8);
                        }),
                        onPoints(
                                curves,
                                "decompress, with a planted bad point,",
                                (one, points) -> points.decoding(one, 9)),
                        onPoints(
                                        List.of(Bls12381.G1, Bls12381.G2, Bn254.G1, Bn254.G2),
                                        "large msm and convolution",
                                        (one, points) -> points.largeJobs(one, TERMS))
                                .filter(_ -> device.isGpu()))
                .flatMap(Function.identity());
    }

    private static Stream<Check> pairings() {
        return Stream.of(
                        Stream.of(Bls12381.PAIRING, Bn254.PAIRING)
                                .map(pairing -> new Check(
                                        "pairing " + pairing.g1(), one -> PairingCases.products(one, pairing, 3, 7))),
                        on(
                                List.of(Bls12381.G1, Bls12381.G2, Bn254.G1),
                                "hash to",
                                (one, curve) -> PairingCases.hashes(one, curve, 9)),
                        Stream.of(new Check(
                                "bls, with planted wrong signatures", one -> PairingCases.signatures(one, 12))))
                .flatMap(Function.identity());
    }

    private static Stream<Check> hashes() {
        return Stream.of(
                        Stream.of(Poseidon2.BABY_BEAR_16, Poseidon2.KOALA_BEAR_24, Poseidon2.GOLDILOCKS_12)
                                .map(each -> new Check(
                                        "poseidon2 " + each.field() + " " + each.width(),
                                        one -> HashCases.permutations(one, each, 19, 1))),
                        Stream.of(new Check(
                                "merkle babybear", one -> HashCases.tree(one, Poseidon2.BABY_BEAR_16, 32, 11))),
                        Stream.of(
                                        Map.entry("poseidon", Merkle.ofPoseidon()),
                                        Map.entry("keccak256", Merkle.of(ByteHash.KECCAK_256)),
                                        Map.entry("sha256", Merkle.of(ByteHash.SHA_256)))
                                .map(each -> new Check(
                                        "merkle " + each.getKey(),
                                        one -> HashCases.opening(one, each.getValue(), Bn254.FR, 32, 2))))
                .flatMap(Function.identity());
    }

    private static Stream<Check> starks() {
        List<PrimeField> fields = List.of(SmallFields.BABY_BEAR, SmallFields.KOALA_BEAR);
        return Stream.concat(
                on(fields, "stark", (one, field) -> HashCases.stark(one, field, 1024)),
                on(fields, "machine", (one, field) -> HashCases.machine(one, field, 4096)));
    }

    private static Stream<Check> tensors() {
        return Stream.concat(
                on(List.of(16, 40), "tensors, bits:", (one, bits) -> {
                    TensorCases.integers(one, 131, 70, bits);
                    TensorCases.integers(one, 3, 4099, bits);
                }),
                on(List.of(Bls12381.G1, Bn254.G1), "model, with a planted wrong output,", TensorCases::model));
    }

    /** 2^14 takes two passes even in the narrowest field. */
    private static void transforms(Case one, PrimeField field) {
        IntStream.of(1, 6, 14)
                .map(log -> Math.min(log, field.twoAdicity()))
                .distinct()
                .forEach(log -> {
                    FieldCases.ntt(one, Domain.of(field, 1L << log));
                    FieldCases.ntt(one, Domain.of(field, 1L << log).coset(field.generator()));
                });
    }

    private static <S> Stream<Check> on(List<S> subjects, String name, BiConsumer<Case, S> body) {
        return subjects.stream().map(subject -> new Check(name + " " + subject, one -> body.accept(one, subject)));
    }

    private static Stream<Check> onPoints(List<Curve> curves, String name, BiConsumer<Case, PointCases> body) {
        return on(curves, name, (one, curve) -> body.accept(one, PointCases.againstTheReference(curve)));
    }

    /** It passes only if a comparison fails. */
    private Check withPlantedError() {
        return new Check("planted error in " + name, one -> {
            one.plantError();
            try {
                body.accept(one);
            } catch (Case.Mismatch _) {
                return;
            }
            throw new Case.Mismatch("the error was not caught");
        });
    }
}

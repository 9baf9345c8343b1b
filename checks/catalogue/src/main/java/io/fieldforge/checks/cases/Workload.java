package io.fieldforge.checks.cases;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.hash.ByteHash;
import io.fieldforge.hash.Merkle;
import io.fieldforge.hash.Poseidon2;
import io.fieldforge.poly.VariableOrder;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One kind of case in the hot stage, on small inputs of random sizes. A new path of the host joins the stage with one line here.
 *
 * @param share how often it comes, against the others; slow kinds have small shares
 * @param body one case, which any thread may run
 */
public record Workload(String name, int share, Consumer<Case> body) {
    private static final List<PrimeField> NARROW = List.of(SmallFields.BABY_BEAR, SmallFields.KOALA_BEAR);
    private static final List<PrimeField> PRIMES =
            List.of(Bls12381.FR, Bn254.FR, SmallFields.GOLDILOCKS, SmallFields.BABY_BEAR);

    /** The points are those of BLS12-381. */
    public static List<Workload> all(PointCases g1, PointCases g2) {
        return Stream.of(onFields(), onTransforms(), onIntegers(), onPolynomials(), onHashes(), onPoints(g1, g2))
                .flatMap(List::stream)
                .toList();
    }

    private static List<Workload> onFields() {
        List<Field> fields = Stream.<Field>concat(
                        PRIMES.stream(), Stream.of(Bls12381.FP, Bls12381.FP2, Secp256k1.FP, SmallFields.BABY_BEAR_4))
                .toList();
        List<Field> ofExpressions = List.of(
                Bls12381.FR,
                SmallFields.GOLDILOCKS,
                SmallFields.BABY_BEAR,
                Bls12381.FP2,
                Secp256k1.FP,
                SmallFields.KOALA_BEAR_4);

        return List.of(
                new Workload("elements", 380, one -> FieldCases.elements(one, one.pick(fields))),
                new Workload("vectors", 250, one -> FieldCases.vectors(one, one.pick(fields), one.size(2, 20, 100))),
                new Workload(
                        "moves",
                        100,
                        one -> FieldCases.moves(one, one.pick(fields).primeField(), one.size(6), one.size(8))),
                new Workload(
                        "segments",
                        30,
                        one -> FieldCases.segments(one, one.pick(fields).primeField(), one.size(6), one.size(3, 20))),
                new Workload(
                        "shuffles",
                        2,
                        one -> FieldCases.moves(
                                one, one.pick(fields).primeField(), 64 + one.size(8), 64 + one.size(8))),
                new Workload("blocks", 2, one -> {
                    int rowLength = one.size(4, 40, 600);
                    BlockCases.all(one, one.pick(ofExpressions), one.size(1 + 9000 / rowLength), rowLength);
                }),
                new Workload(
                        "mixed-fields",
                        20,
                        one -> FieldCases.mixedFields(
                                one,
                                one.pick(List.of(SmallFields.KOALA_BEAR_4, SmallFields.GOLDILOCKS_2)),
                                one.size(5, 11) - 1)),
                new Workload(
                        "mixed-products",
                        10,
                        one -> FieldCases.mixedProducts(
                                one,
                                one.pick(List.of(SmallFields.KOALA_BEAR_4, SmallFields.GOLDILOCKS_2)),
                                one.size(8, 100, 1100))),
                new Workload(
                        "long-mixed-products",
                        1,
                        one -> FieldCases.mixedProducts(
                                one, SmallFields.KOALA_BEAR_4, one.pick(List.of(3000, 3000, 3000, 66_000)))),
                new Workload(
                        "sumcheck",
                        20,
                        one -> PolynomialCases.sumcheck(
                                one, Bn254.FR, one.size(7), one.pick(List.of(VariableOrder.values())))),
                new Workload("expressions", 30, one -> {
                    // The lengths are few, so that their generated code gets hot.
                    int terms = one.pick(List.of(1, 2, 3, 5, 30, 150));
                    ExpressionCases.expressions(one, one.pick(ofExpressions), terms, one.size(1 + 300 / terms));
                }),
                new Workload(
                        "lookups",
                        30,
                        one -> ExpressionCases.lookups(
                                one, one.pick(ofExpressions).primeField(), one.size(20), one.size(40))));
    }

    private static List<Workload> onTransforms() {
        return List.of(
                new Workload("ntt", 60, one -> {
                    PrimeField field = one.pick(PRIMES);
                    FieldCases.ntt(
                            one,
                            Domain.of(field, 1L << (one.size(5, 7, 11) - 1))
                                    .coset(one.pick(List.of(field.one(), field.generator()))));
                }),
                new Workload(
                        "matrices",
                        4,
                        one -> FieldCases.matrices(one, one.pick(NARROW), one.pick(List.of(4, 32, 1 << 13)))),
                new Workload(
                        "short-batches",
                        2,
                        one -> FieldCases.matrices(one, one.pick(NARROW), one.pick(List.of(64, 128, 256, 512)))));
    }

    private static List<Workload> onIntegers() {
        return List.of(
                new Workload(
                        "tensors",
                        10,
                        one -> TensorCases.integers(one, one.size(4, 40), one.size(8, 300), 1 + one.size(15, 40))),
                new Workload(
                        "tall-tensors", 1, one -> TensorCases.integers(one, 64 + one.size(30), 64 + one.size(30), 16)));
    }

    private static List<Workload> onPolynomials() {
        return List.of(
                new Workload(
                        "polynomials",
                        20,
                        one -> PolynomialCases.polynomials(one, one.pick(PRIMES), one.size(80), one.size(40))),
                new Workload(
                        "long-by-short",
                        2,
                        one -> PolynomialCases.polynomials(
                                one, one.pick(PRIMES), 1000 + one.size(100, 20_000), one.size(6, 50))),
                new Workload(
                        "few-roots",
                        1,
                        one -> PolynomialCases.polynomials(
                                one, SmallFields.MERSENNE_31, 300 + one.size(500), 250 + one.size(50))),
                new Workload(
                        "interpolation",
                        10,
                        one -> PolynomialCases.interpolation(one, one.pick(PRIMES), one.size(70))));
    }

    private static List<Workload> onHashes() {
        return List.of(
                new Workload(
                        "permutations",
                        30,
                        one -> HashCases.permutations(
                                one,
                                one.pick(List.of(Poseidon2.BABY_BEAR_16, Poseidon2.GOLDILOCKS_8)),
                                1,
                                one.size(40))),
                new Workload("trees", 10, one -> {
                    HashCases.tree(
                            one,
                            one.pick(List.of(Poseidon2.BABY_BEAR_16, Poseidon2.KOALA_BEAR_16)),
                            1 << (one.size(3) - 1),
                            one.size(12));
                    HashCases.opening(
                            one,
                            Merkle.of(one.pick(List.of(ByteHash.values()))),
                            one.pick(NARROW),
                            one.pick(List.of(4, 4, 64)),
                            one.size(12));
                }),
                new Workload("machines", 2, one -> HashCases.machine(one, SmallFields.KOALA_BEAR, 1 << one.size(11))),
                new Workload("stark", 3, one -> HashCases.stark(one, SmallFields.KOALA_BEAR, 1 << one.size(12))));
    }

    private static List<Workload> onPoints(PointCases g1, PointCases g2) {
        Function<Case, PointCases> points = one -> one.size(8) == 1 ? g2 : g1;
        return List.of(
                new Workload("points", 100, one -> points.apply(one).points(one)),
                new Workload("point-vectors", 50, one -> points.apply(one).vectors(one, one.size(4))),
                new Workload("msm", 15, one -> points.apply(one).msmOfRepeatedBases(one, one.size(10, 60, 400))),
                new Workload("point-decoding", 3, one -> points.apply(one).decoding(one, 1 + one.size(8))),
                new Workload("multiples", 1, one -> g1.multiples(one, 1024 + one.size(40))),
                new Workload("point-fft", 3, one -> g1.fft(one, one.size(5) - 1)),
                new Workload("convolution", 2, one -> g1.convolution(one, 1 << (one.size(6) - 1), 1)),
                new Workload("pairing", 1, one -> g1.pairing(one, Bls12381.PAIRING, g2)),
                new Workload(
                        "pairings",
                        1,
                        one -> PairingCases.products(
                                one, one.pick(List.of(Bls12381.PAIRING, Bn254.PAIRING)), one.size(2), one.size(4, 20))),
                new Workload(
                        "hash-to-curve",
                        2,
                        one -> PairingCases.hashes(
                                one, one.pick(List.of(Bls12381.G1, Bls12381.G2, Bn254.G1)), one.size(3, 10))),
                new Workload("bls-batches", 1, one -> PairingCases.signatures(one, 1 + one.size(9))),
                new Workload("models", 1, one -> TensorCases.model(one, Bn254.G1)),
                new Workload("circom", 1, CircomCases::proofs));
    }
}

package io.fieldforge.cli.selftest;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.codegen.LimbWidth;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Grid;
import io.fieldforge.kzg.CellsAndProofs;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.kzg.Fk20;
import io.fieldforge.kzg.Setup;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.Transcript;
import io.fieldforge.poly.VariableOrder;
import io.fieldforge.reference.NaivePolynomials;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What is built on vectors: polynomials, sumcheck, KZG and the caller's own kernels. */
final class ProtocolChecks {
    private static final int VARIABLES = 10;

    private ProtocolChecks() {}

    static Check polynomials(PrimeField field) {
        return new Check("poly " + field, trial -> {
            NaivePolynomials naive = new NaivePolynomials(field.modulus());
            List<BigInteger> a = trial.integers(field, 1100);
            List<BigInteger> b = trial.integers(field, 130);
            Polynomial f = Polynomial.of(trial.vector(field, a));
            Polynomial g = Polynomial.of(trial.vector(field, b));
            trial.expect("product", naive.multiply(a, b), f.mul(g).toVector(trial.scope()));
            Polynomial.Division division = f.divide(g);
            trial.expect("quotient", naive.quotient(a, b), division.quotient().toVector(trial.scope()));
            trial.expect(
                    "remainder", naive.remainder(a, b), division.remainder().toVector(trial.scope()));
            trial.expect(
                    "values", b.stream().map(x -> naive.evaluate(a, x)).toList(), f.evaluate(trial.vector(field, b)));
            trial.expect(
                    "quotient by X - z",
                    naive.quotient(a, List.of(b.getLast().negate(), BigInteger.ONE)),
                    f.divideByLinear(field.element(b.getLast())).quotient().toVector(trial.scope()));
        });
    }

    static Check sumcheck(PrimeField field) {
        return new Check("sumcheck, with a planted false claim, " + field, trial -> {
            NaivePolynomials naive = new NaivePolynomials(field.modulus());
            List<List<BigInteger>> values =
                    List.of(trial.integers(field, 1 << VARIABLES), trial.integers(field, 1 << VARIABLES));
            List<Multilinear> tables = values.stream()
                    .map(table -> Multilinear.of(trial.vector(field, table)))
                    .toList();
            FieldElement claim = field.element(naive.innerProduct(values.getFirst(), values.getLast()));
            SumOfProducts sum = SumOfProducts.innerProduct(field);
            for (VariableOrder order : VariableOrder.values()) {
                Sumcheck.Result result = Sumcheck.prove(sum, tables, claim, order, Transcript.sha256("selftest"));
                List<BigInteger> point = Trial.integers(result.claims().point());
                trial.expect(
                        "final values",
                        values.stream()
                                .map(table -> naive.evaluateMultilinear(table, point))
                                .toList(),
                        Trial.integers(result.claims().values()));
                Predicate<FieldElement> accepts = total -> Sumcheck.verify(
                                sum, VARIABLES, total, order, result.proof(), Transcript.sha256("selftest"))
                        .isPresent();
                trial.require(accepts.test(claim), "the proof is rejected");
                trial.require(!accepts.test(claim.add(field.one())), "a false claim is accepted");
            }
        });
    }

    /** With the secret known, a proof is its quotient's value there, times the generator. */
    static Check fk20(Pairing pairing) {
        return new Check("fk20 " + pairing.g1(), trial -> {
            PrimeField field = pairing.scalarField();
            NaivePolynomials naive = new NaivePolynomials(field.modulus());
            FieldElement secret = trial.element(field);
            List<BigInteger> coefficients = trial.integers(field, 32);
            Engine engine = trial.scope().engine();
            try (Fk20 fk20 = new Fk20(engine, Setup.insecure(engine, pairing, secret, 32, 2), 32, 4)) {
                List<Point> expected = IntStream.range(0, fk20.proofCount())
                        .mapToObj(i -> {
                            BigInteger label = Domain.of(field, fk20.proofCount())
                                    .element(i)
                                    .toBigInteger();
                            List<BigInteger> divisor = List.of(
                                    label.negate(), BigInteger.ZERO, BigInteger.ZERO, BigInteger.ZERO, BigInteger.ONE);
                            return pairing.g1()
                                    .generator()
                                    .mul(field.element(naive.evaluate(
                                            naive.quotient(coefficients, divisor), secret.toBigInteger())));
                        })
                        .toList();
                trial.expect(
                        "proofs",
                        expected,
                        fk20.prove(trial.vector(field, coefficients)).toList());
            }
        });
    }

    static Check blobs() {
        return new Check("kzg cells, with a planted wrong cell", trial -> {
            byte[] blob = trial.vector(Bls12381.FR, trial.integers(Bls12381.FR, EthereumKzg.FIELD_ELEMENTS_PER_BLOB))
                    .toBytes(Encoding.BIG_ENDIAN);
            try (EthereumKzg kzg = EthereumKzg.of(trial.scope().engine(), Setup.mainnet(), 0)) {
                byte[] commitment = kzg.blobToKzgCommitment(blob);
                trial.require(
                        kzg.verifyBlobKzgProof(blob, commitment, kzg.computeBlobKzgProof(blob, commitment)),
                        "the blob's proof is rejected");
                CellsAndProofs whole = kzg.computeCellsAndKzgProofs(blob);
                long[] indices =
                        LongStream.range(0, EthereumKzg.CELLS_PER_EXT_BLOB).toArray();
                ByteBuffer commitments = ByteBuffer.allocate(indices.length * commitment.length);
                LongStream.of(indices).forEach(_ -> commitments.put(commitment));
                byte[] cells = whole.getCells();
                trial.require(
                        kzg.verifyCellKzgProofBatch(commitments.array(), indices, cells, whole.getProofs()),
                        "the cells' proofs are rejected");
                byte[] recovered = kzg.recoverCells(
                        Arrays.copyOfRange(indices, indices.length / 2, indices.length),
                        Arrays.copyOfRange(cells, blob.length, cells.length));
                trial.require(Arrays.equals(cells, recovered), "recovery gives other cells");
                cells[cells.length - 1] ^= 1;
                trial.require(
                        !kzg.verifyCellKzgProofBatch(commitments.array(), indices, cells, whole.getProofs()),
                        "a wrong cell is accepted");
            }
        });
    }

    /** One field under two names, so that both limb widths run. */
    static Check customKernel(PrimeField field) {
        return new Check("custom kernel " + field, trial -> {
            SourceBuilder source = new SourceBuilder()
                    .addField("Narrow", field, LimbWidth.BITS_32)
                    .addField("Wide", field, LimbWidth.BITS_64)
                    .append("""
                    KERNEL void cubes(GLOBAL Narrow* narrow, GLOBAL Wide* wide) {
                      uint i = GET_GLOBAL_ID();
                      narrow[i] = Narrow_sub(Narrow_mul(Narrow_sqr(narrow[i]), narrow[i]), Narrow_double(narrow[i]));
                      wide[i] = Wide_sub(Wide_mul(Wide_sqr(wide[i]), wide[i]), Wide_double(wide[i]));
                    }""");
            List<BigInteger> values = trial.integers(field, 256);
            List<BigInteger> expected = values.stream()
                    .map(x -> x.pow(3).subtract(x.shiftLeft(1)).mod(field.modulus()))
                    .toList();
            FieldVector narrow = trial.vector(field, values);
            FieldVector wide = narrow.copy();
            trial.scope()
                    .launch(
                            trial.scope().engine().compile(source).kernel("cubes"),
                            Grid.covering(values.size()),
                            narrow,
                            wide);
            trial.expect("32-bit limbs", expected, narrow);
            trial.expect("64-bit limbs", expected, wide);
        });
    }
}

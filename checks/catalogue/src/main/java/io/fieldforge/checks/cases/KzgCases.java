package io.fieldforge.checks.cases;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Engine;
import io.fieldforge.kzg.CellsAndProofs;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.kzg.Fk20;
import io.fieldforge.kzg.Setup;
import io.fieldforge.reference.NaivePolynomials;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** KZG, held against a known secret and against its own verifiers. */
final class KzgCases {
    private static final int LENGTH = 32;
    private static final int COSET = 4;

    private KzgCases() {}

    /** With the secret known, a proof is its quotient's value there, times the generator. */
    static void fk20(Case one, Pairing pairing) {
        PrimeField field = pairing.scalarField();
        NaivePolynomials naive = new NaivePolynomials(field.modulus());
        FieldElement secret = field.random(one.random());
        List<BigInteger> coefficients = one.integers(field, LENGTH);
        Engine engine = one.scope().engine();
        try (Fk20 fk20 = new Fk20(engine, Setup.insecure(engine, pairing, secret, LENGTH, 2), LENGTH, COSET)) {
            List<Point> expected = IntStream.range(0, fk20.proofCount())
                    .mapToObj(
                            i -> Domain.of(field, fk20.proofCount()).element(i).toBigInteger())
                    .map(label ->
                            List.of(label.negate(), BigInteger.ZERO, BigInteger.ZERO, BigInteger.ZERO, BigInteger.ONE))
                    .map(divisor -> naive.evaluate(naive.quotient(coefficients, divisor), secret.toBigInteger()))
                    .map(value -> pairing.g1().generator().mul(field.element(value)))
                    .toList();
            one.expect(
                    "proofs",
                    expected,
                    fk20.prove(one.vector(field, coefficients)).toList());
        }
    }

    static void blobs(Case one) {
        byte[] blob = Integers.bytes(
                Bls12381.FR, one.integers(Bls12381.FR, EthereumKzg.FIELD_ELEMENTS_PER_BLOB), Encoding.BIG_ENDIAN);
        try (EthereumKzg kzg = EthereumKzg.of(one.scope().engine(), Setup.mainnet(), 0)) {
            byte[] commitment = kzg.blobToKzgCommitment(blob);
            one.expect(
                    "verdict on the blob's proof",
                    true,
                    kzg.verifyBlobKzgProof(blob, commitment, kzg.computeBlobKzgProof(blob, commitment)));
            CellsAndProofs whole = kzg.computeCellsAndKzgProofs(blob);
            long[] indices = LongStream.range(0, EthereumKzg.CELLS_PER_EXT_BLOB).toArray();
            byte[] commitments = Integers.join(Collections.nCopies(indices.length, commitment).stream());
            byte[] cells = whole.getCells();
            one.expect(
                    "verdict on the cells",
                    true,
                    kzg.verifyCellKzgProofBatch(commitments, indices, cells, whole.getProofs()));
            one.expect(
                    "recovered cells",
                    cells,
                    kzg.recoverCells(
                            Arrays.copyOfRange(indices, indices.length / 2, indices.length),
                            Arrays.copyOfRange(cells, blob.length, cells.length)));
            cells[cells.length - 1] ^= 1;
            one.expect(
                    "verdict on a wrong cell",
                    false,
                    kzg.verifyCellKzgProofBatch(commitments, indices, cells, whole.getProofs()));
        }
    }
}

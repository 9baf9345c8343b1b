package io.fieldforge.benchmarks.survey;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Bases;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.IndexVector;
import io.fieldforge.compute.IntegerVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.compute.SparseMatrix;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.MerkleTree;
import io.fieldforge.kzg.CellsAndProofs;
import io.fieldforge.kzg.ProofAndY;
import io.fieldforge.kzg.Setup;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.SumcheckProof;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;

/** Turns a result into a small host value, which differs if any part of the result does. */
final class Fingerprint {
    private static final long SEED = 99;

    private Fingerprint() {}

    static Object of(Scope scope, Object result) {
        return switch (result) {
            case FieldVector vector ->
                scope.random(vector.field(), vector.length(), SEED).innerProduct(vector);
            case IntegerVector integers -> of(scope, integers.toField(Bn254.FR));
            case PointVector points -> points.msm(scope.random(points.curve().scalarField(), points.length(), SEED));
            case Bases bases -> of(scope, bases.points());
            case Polynomial polynomial -> of(scope, polynomial.toVector(scope));
            case Polynomial.Division(Polynomial quotient, Polynomial remainder) ->
                of(scope, List.of(quotient, remainder));
            case Multilinear table -> of(scope, table.values());
            case Evaluation.ValuesAndSums(FieldVector values, List<FieldElement> sums) ->
                of(scope, List.of(values, sums));
            case SparseMatrix matrix -> matrix.rows();
            case IndexVector indices -> indices.length();
            case Matrix matrix -> of(scope, matrix.columns());
            case MerkleTree tree -> tree.cap();
            case SumcheckProof proof -> of(scope, proof.toBytes());
            case Sumcheck.Result proved -> of(scope, proved.proof());
            case Setup setup -> of(scope, setup.g1Powers(scope, setup.g1Count()));
            case CellsAndProofs both -> of(scope, List.of(both.getCells(), both.getProofs()));
            case ProofAndY both -> of(scope, List.of(both.getProof(), both.getY()));
            case byte[] bytes -> checksum(MemorySegment.ofArray(bytes));
            case MemorySegment bytes -> checksum(bytes);
            case int[] ints -> Arrays.hashCode(ints);
            case long[] longs -> Arrays.hashCode(longs);
            case List<?> list ->
                list.stream()
                        .mapToInt(
                                item -> of(scope, Objects.requireNonNull(item)).hashCode())
                        .reduce(0, (hash, next) -> 31 * hash + next);
            default -> result;
        };
    }

    private static long checksum(MemorySegment bytes) {
        CRC32C sum = new CRC32C();
        sum.update(bytes.asByteBuffer());
        return sum.getValue();
    }
}

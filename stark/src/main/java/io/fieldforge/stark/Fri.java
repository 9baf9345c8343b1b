package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Challenger;
import io.fieldforge.hash.Digest;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.Merkle;
import io.fieldforge.hash.MerkleTree;
import io.fieldforge.hash.Poseidon2;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * FRI as a commitment to the columns of matrices, each of which is the values of a polynomial: Plonky3's {@code TwoAdicFriPcs}. The
 * caller must have its challenger observe each commitment before it draws the points. Thread-safe.
 *
 * {@snippet :
 * Fri fri = Fri.of(Poseidon2.BABY_BEAR_16, SmallFields.BABY_BEAR_4, FriParameters.DEFAULT);
 * Matrix values = Matrix.ofColumns(scope.random(SmallFields.BABY_BEAR, 3 * 1024, 1), 3);
 * Fri.Committed committed = fri.commit(List.of(values), List.of(Domain.of(SmallFields.BABY_BEAR, 1024)));
 * Challenger challenger = fri.challenger();
 * Fri.observe(challenger, committed.cap());
 * List<FieldElement> points = List.of(challenger.sample(SmallFields.BABY_BEAR_4));
 * Fri.Opened opened = fri.open(scope, List.of(new Fri.Request(committed, List.of(points))), challenger);
 * }
 */
public final class Fri {

    private final Poseidon2 permutation;
    private final Field extension;
    private final FriParameters parameters;
    private final Merkle merkle;

    /** The extended matrices and their tree, on the device. */
    public static final class Committed implements AutoCloseable {
        private final Extensions extensions;
        private final MerkleTree tree;

        Committed(Merkle merkle, Extensions extensions) {
            this.extensions = extensions;
            tree = merkle.commit(extensions.blocks().toArray(Matrix[]::new));
        }

        /** Returns the commitment. */
        public List<Digest> cap() {
            return tree.cap();
        }

        /** Returns a view of each matrix as {@link Matrix#extend} gives it. They must not be changed. */
        public List<Matrix> extended() {
            return extensions.matrices();
        }

        /** Makes this read-only and the engine's, so that any scopes can open it at once. Returns it. */
        public Committed share() {
            tree.share();
            return this;
        }

        @Override
        public void close() {
            tree.close();
            extensions.blocks().forEach(Matrix::close);
        }

        int logHeight() {
            return extensions.blocks().stream()
                    .mapToInt(block -> Long.numberOfTrailingZeros(block.shape().height()))
                    .max()
                    .orElseThrow();
        }

        MerkleTree tree() {
            return tree;
        }

        /** From an opening of the tree to that of the matrices as they were given. */
        Merkle.Opening split(Merkle.Opening ofBlocks) {
            return new Merkle.Opening(
                    ofBlocks.queries().stream().map(extensions::split).toList(), ofBlocks.siblings());
        }
    }

    /**
     * Where to open one commitment.
     *
     * @param points for each of its matrices, one or more points of the extension
     */
    public record Request(Committed committed, List<List<FieldElement>> points) {}

    /**
     * What is claimed of one matrix.
     *
     * @param shape its size, before it was extended
     * @param values for each point, the value of each column
     */
    public record Evaluations(Matrix.Shape shape, List<FieldElement> points, List<List<FieldElement>> values) {}

    /**
     * What is claimed of one commitment.
     *
     * @param matrices the claim of each matrix
     */
    public record Claim(List<Digest> cap, List<Evaluations> matrices) {}

    /**
     * What the prover ends with.
     *
     * @param claims a claim for each request
     * @param proof the proof of all
     */
    public record Opened(List<Claim> claims, FriProof proof) {}

    private Fri(Poseidon2 permutation, Field extension, FriParameters parameters) {
        this.permutation = permutation;
        this.extension = extension;
        this.parameters = parameters;
        this.merkle = Merkle.of(permutation).withCapHeight(parameters.capHeight());
    }

    /**
     * Returns the commitment scheme.
     *
     * @param permutation the permutation of the trees and of the challenger
     * @param extension the field of the points and the challenges
     * @throws InvalidInputException if the extension is not of the permutation's field
     */
    public static Fri of(Poseidon2 permutation, Field extension, FriParameters parameters) {
        if (!extension.primeField().equals(permutation.field())) {
            throw new InvalidInputException(extension + " does not extend the field of " + permutation);
        }
        return new Fri(permutation, extension, parameters);
    }

    /** The scheme of Plonky3's STARKs over a field. */
    static Fri forStarks(PrimeField field, FriParameters parameters) {
        Field extension = Stream.of(SmallFields.BABY_BEAR_4, SmallFields.KOALA_BEAR_4)
                .filter(candidate -> candidate.primeField().equals(field))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("a STARK is over babybear or koalabear, not " + field));
        return of(Poseidon2.of(field, 16), extension, parameters);
    }

    /** Returns {@link #conjecturedSecurityBits(long, long)} for one column of the greatest height that the parameters take. */
    public int conjecturedSecurityBits() {
        return conjecturedSecurityBits(1L << maxLogHeight(), 1);
    }

    /**
     * Returns the conjectured security of an opening's weakest round. What is proven is about half of that.
     *
     * @param rows the height of the highest matrix
     * @param values how many values are opened: the columns of all matrices, each counted once for each of its points
     * @throws InvalidInputException if the parameters do not take that height
     */
    public int conjecturedSecurityBits(long rows, long values) {
        requireHeight(rows);
        return Soundness.of(this, Long.numberOfTrailingZeros(rows)).ofFri(values);
    }

    /** Returns a new challenger on this scheme's permutation. */
    public Challenger challenger() {
        return new Challenger(permutation);
    }

    /**
     * Has a challenger observe a commitment.
     *
     * @throws InvalidInputException if its digests are not elements of the challenger's field
     */
    public static void observe(Challenger challenger, List<Digest> cap) {
        for (Digest digest : cap) {
            if (!(digest instanceof Digest.Elements(List<FieldElement> values))) {
                throw new InvalidInputException("a challenger observes digests of elements, not of bytes");
            }
            challenger.observe(values);
        }
    }

    /**
     * Extends each matrix, and builds one tree over all, in their scope.
     *
     * @param matrices the values of the polynomials
     * @param domains for each matrix, the points of its rows
     * @throws InvalidInputException if a matrix has no domain of its height, or no more rows than a final polynomial of several coefficients has
     */
    public Committed commit(List<Matrix> matrices, List<Domain> domains) {
        if (matrices.size() != domains.size()) {
            throw new InvalidInputException(
                    "there are " + matrices.size() + " matrices and " + domains.size() + " domains");
        }
        for (int i = 0; i < matrices.size(); i++) {
            long height = matrices.get(i).shape().height();
            requireHeight(height);
            if (domains.get(i).size() != height) {
                throw new InvalidInputException("matrix " + i + " has " + height + " rows, and its domain "
                        + domains.get(i).size() + " points");
            }
        }
        return new Committed(merkle, Extensions.of(matrices, domains, 1 << parameters.logBlowup()));
    }

    /**
     * Evaluates the polynomials, and proves their values.
     *
     * @param scope the scope of the commitments that are not shared
     * @param requests the commitments, and where to open them
     * @param challenger the Fiat-Shamir state
     * @throws InvalidInputException if a matrix has no point, or a point is one of those that it was extended to
     */
    public Opened open(Scope scope, List<Request> requests, Challenger challenger) {
        if (requests.isEmpty()
                || requests.stream()
                        .anyMatch(request -> request.points.size()
                                        != request.committed.extended().size()
                                || request.points.stream().anyMatch(List::isEmpty))) {
            throw new InvalidInputException(
                    "an opening needs a commitment, and one or more points for each of its matrices");
        }
        return scope.tidyAll(() -> new FriProver(this, scope, requests, challenger).open());
    }

    /**
     * Returns whether a proof is one of these claims. It runs on the host.
     *
     * @param claims the commitments and values, with shapes and points that the verifier itself has fixed
     * @param proof what the prover gave, which may be anything
     * @param challenger the Fiat-Shamir state, as the prover had it
     * @throws InvalidInputException if there is no claim, or a shape is too low or too high for the parameters
     */
    public boolean verify(List<Claim> claims, FriProof proof, Challenger challenger) {
        if (claims.isEmpty() || claims.stream().anyMatch(claim -> claim.matrices.isEmpty())) {
            throw new InvalidInputException("there is no claim to verify");
        }
        claims.forEach(claim -> claim.matrices.forEach(matrix -> requireHeight(matrix.shape.height())));
        return new FriVerifier(this, claims, proof, challenger).verify();
    }

    /**
     * Reads {@link FriProof#toPostcard}. {@link #verify} checks the lengths.
     *
     * @throws InvalidInputException if the bytes are not such a proof, or a value is past the modulus
     */
    public FriProof proofFromPostcard(byte[] bytes) {
        return new ProofReader(this)
                .opening(ProofLayouts.fri(field(), extension).fromBytes(bytes, bytes.length));
    }

    PrimeField field() {
        return permutation.field();
    }

    Field extension() {
        return extension;
    }

    FriParameters parameters() {
        return parameters;
    }

    Merkle merkle() {
        return merkle;
    }

    int maxLogHeight() {
        return field().twoAdicity() - parameters.logBlowup();
    }

    boolean takesHeight(int logHeight) {
        return logHeight >= minLogHeight() && logHeight <= maxLogHeight();
    }

    void requireHeight(long height) {
        if (Long.bitCount(height) != 1 || !takesHeight(Long.numberOfTrailingZeros(height))) {
            throw new InvalidInputException("these parameters take a power of two from 2^%s to 2^%s rows, not %s"
                    .formatted(minLogHeight(), maxLogHeight(), height));
        }
    }

    /** Whether all are digests of this scheme's trees, so that a challenger can observe them. */
    boolean areDigests(List<Digest> cap) {
        return cap.stream().allMatch(merkle::isDigest);
    }

    /** As in Plonky3, only a final polynomial that is a constant may be reached with no folding. */
    private int minLogHeight() {
        return parameters.logFinalLength() == 0 ? 0 : parameters.logFinalLength() + 1;
    }

    /** The last steps of the transcript, which prover and verifier share. */
    void observeEnd(Challenger challenger, List<FieldElement> finalPolynomial, List<Integer> logArities) {
        challenger.observe(finalPolynomial);
        challenger.observe(logArities.stream().map(field()::element).toList());
    }

    long[] drawQueries(Challenger challenger, int logHeight) {
        return LongStream.generate(() -> challenger.sampleBits(logHeight))
                .limit(parameters.queries())
                .toArray();
    }
}

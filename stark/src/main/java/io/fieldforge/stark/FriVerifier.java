package io.fieldforge.stark;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.hash.Challenger;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.Merkle;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** One check of a {@link FriProof}. The claims and the parameters fix every length, and the proof only has to have them. */
final class FriVerifier {
    private final Fri fri;
    private final FriParameters parameters;
    private final Field extension;
    private final List<Fri.Claim> claims;
    private final FriProof proof;
    private final Challenger challenger;
    private final int logHeight;
    private final List<Integer> logArities;

    FriVerifier(Fri fri, List<Fri.Claim> claims, FriProof proof, Challenger challenger) {
        this.fri = fri;
        this.parameters = fri.parameters();
        this.extension = fri.extension();
        this.claims = claims;
        this.proof = proof;
        this.challenger = challenger;
        TreeSet<Integer> heights = new TreeSet<>();
        claims.forEach(claim -> claim.matrices().forEach(matrix -> heights.add(logHeightOf(matrix))));
        logHeight = heights.last();
        logArities = parameters.logArities(heights);
    }

    static long[] shifted(long[] indices, int bits) {
        return LongStream.of(indices).map(index -> index >> bits).toArray();
    }

    boolean verify() {
        if (!hasItsShape()) {
            return false;
        }
        // 1. The claimed values are fixed before α combines their quotients, so false ones cannot cancel.
        claims.forEach(
                claim -> claim.matrices().forEach(matrix -> matrix.values().forEach(challenger::observe)));
        FieldElement alpha = challenger.sample(extension);
        // 2. Each folding is committed before its challenge β is known.
        List<FieldElement> betas = new ArrayList<>();
        for (FriProof.Folding folding : proof.foldings()) {
            Fri.observe(challenger, folding.cap());
            if (!challenger.checkWork(folding.witness(), parameters.commitWorkBits())) {
                return false;
            }
            betas.add(challenger.sample(extension));
        }
        // 3. The queries are drawn last, when nothing that they test can change any more.
        fri.observeEnd(challenger, proof.finalPolynomial(), logArities);
        if (!challenger.checkWork(proof.queryWitness(), parameters.queryWorkBits())) {
            return false;
        }
        long[] queries = fri.drawQueries(challenger, logHeight);
        // 4. At each query, the committed rows must give the value that folds, round by round, into the final
        // polynomial.
        return IntStream.range(0, claims.size()).allMatch(i -> opensInput(i, queries))
                && foldsToTheEnd(queries, alpha, betas);
    }

    private boolean hasItsShape() {
        return proof.inputOpenings().size() == claims.size()
                && areLists(List.of(proof.finalPolynomial()), 1, 1 << parameters.logFinalLength())
                && proof.queryWitness().field().equals(fri.field())
                && proof.foldings().stream()
                        .map(FriProof.Folding::logArity)
                        .toList()
                        .equals(logArities)
                && proof.foldings().stream()
                        .allMatch(folding -> fri.areDigests(folding.cap())
                                && folding.witness().field().equals(fri.field())
                                && areLists(folding.neighbours(), parameters.queries(), (1 << folding.logArity()) - 1))
                && claims.stream().flatMap(claim -> claim.matrices().stream()).allMatch(this::isWellPosed);
    }

    /** A point among the committed ones would divide by zero. */
    private boolean isWellPosed(Fri.Evaluations matrix) {
        FieldElement shift = extension.lift(fri.field().generator());
        return !matrix.points().isEmpty()
                && areLists(
                        matrix.values(), matrix.points().size(), matrix.shape().width())
                && matrix.points().stream()
                        .noneMatch(point ->
                                point.div(shift).pow(1L << logHeightOf(matrix)).isOne());
    }

    private boolean areLists(List<List<FieldElement>> lists, int count, int length) {
        return lists.size() == count
                && lists.stream()
                        .allMatch(list -> list.size() == length
                                && list.stream().allMatch(value -> value.field().equals(extension)));
    }

    private boolean opensInput(int index, long[] queries) {
        Fri.Claim claim = claims.get(index);
        int own = claim.matrices().stream().mapToInt(this::logHeightOf).max().orElseThrow();
        List<Matrix.Shape> shapes = claim.matrices().stream()
                .map(matrix -> new Matrix.Shape(
                        1L << logHeightOf(matrix), matrix.shape().width()))
                .toList();
        return fri.merkle()
                .verify(
                        claim.cap(),
                        shapes,
                        shifted(queries, logHeight - own),
                        proof.inputOpenings().get(index));
    }

    private boolean foldsToTheEnd(long[] queries, FieldElement alpha, List<FieldElement> betas) {
        FieldElement root = Domain.of(fri.field(), 1L << logHeight).root();
        List<Walk> walks = IntStream.range(0, queries.length)
                .mapToObj(query -> new Walk(query, queries[query], root, alpha))
                .toList();
        int height = logHeight;
        for (int round = 0; round < betas.size(); round++) {
            FriProof.Folding folding = proof.foldings().get(round);
            height -= folding.logArity();
            Fold fold = new Fold(
                    folding,
                    betas.get(round),
                    height,
                    Domain.of(fri.field(), 1L << folding.logArity()).root());
            List<Merkle.Query> rows = walks.stream()
                    .map(walk -> new Merkle.Query(List.of(walk.fold(fold))))
                    .toList();
            Matrix.Shape shape = new Matrix.Shape(1L << height, extension.degree() << folding.logArity());
            if (!fri.merkle()
                    .verify(
                            folding.cap(),
                            List.of(shape),
                            shifted(queries, logHeight - height),
                            new Merkle.Opening(rows, folding.siblings()))) {
                return false;
            }
        }
        return walks.stream().allMatch(Walk::opensConstantsRightly)
                && walks.stream()
                        .allMatch(
                                walk -> Combination.of(proof.finalPolynomial(), extension.lift(walk.inverse.inverse()))
                                        .equals(walk.value));
    }

    private int logHeightOf(Fri.Evaluations matrix) {
        return Long.numberOfTrailingZeros(matrix.shape().height()) + parameters.logBlowup();
    }

    static long reversed(long index, int bits) {
        return bits == 0 ? 0 : Long.reverse(index) >>> (Long.SIZE - bits);
    }

    /** A folding with its challenge, the log of the height that it leaves, and the root of unity of its arity. */
    private record Fold(FriProof.Folding folding, FieldElement beta, int logHeight, FieldElement root) {}

    /** One query on its way down: its index, its value, and the inverse of its point in the subgroup. */
    private final class Walk {
        private final int query;
        private final Map<Integer, FieldElement> quotients = new HashMap<>();
        private final FieldElement half =
                extension.element(fri.field().modulus().add(BigInteger.ONE).shiftRight(1));
        private long index;
        private FieldElement value;
        private FieldElement inverse;

        Walk(int query, long index, FieldElement root, FieldElement alpha) {
            this.query = query;
            this.index = index;
            FieldElement point = root.pow(reversed(index, logHeight));
            Map<Integer, FieldElement> weights = new HashMap<>();
            for (int i = 0; i < claims.size(); i++) {
                Iterator<List<FieldElement>> rows =
                        proof.inputOpenings().get(i).queries().get(query).rows().iterator();
                claims.get(i).matrices().forEach(matrix -> addQuotients(matrix, rows.next(), point, alpha, weights));
            }
            value = Objects.requireNonNull(quotients.get(logHeight));
            inverse = point.inverse();
        }

        /** The columns of a matrix of one row are constants, so their quotient is not just of low degree, but zero. */
        boolean opensConstantsRightly() {
            return quotients
                    .getOrDefault(parameters.logBlowup(), extension.zero())
                    .isZero();
        }

        /** Moves on to the next height, and returns the row that the prover must have committed to. */
        List<FieldElement> fold(Fold fold) {
            int logArity = fold.folding.logArity();
            int position = (int) (index % (1 << logArity));
            List<FieldElement> group = new ArrayList<>(fold.folding.neighbours().get(query));
            group.add(position, value);
            List<FieldElement> row = group.stream()
                    .flatMap(element -> element.coefficients().stream())
                    .toList();
            // Place k of the group has the point of place 0 times the root to the bit reversal of k.
            inverse = inverse.mul(fold.root.pow(reversed(position, logArity)));
            FieldElement beta = fold.beta;
            for (int bits = logArity - 1; bits >= 0; bits--, beta = beta.square(), inverse = inverse.square()) {
                for (int pair = 0; pair < 1 << bits; pair++) {
                    FieldElement own = pair == 0 ? inverse : inverse.div(fold.root.pow(reversed(pair, logArity - 1)));
                    FieldElement odd =
                            group.get(2 * pair).sub(group.get(2 * pair + 1)).mul(extension.lift(own));
                    group.set(
                            pair,
                            group.get(2 * pair)
                                    .add(group.get(2 * pair + 1))
                                    .add(odd.mul(beta))
                                    .mul(half));
                }
            }
            index >>= logArity;
            FieldElement joining = quotients.get(fold.logHeight);
            value = joining == null ? group.getFirst() : group.getFirst().add(joining.mul(beta));
            return row;
        }

        private void addQuotients(
                Fri.Evaluations matrix,
                List<FieldElement> row,
                FieldElement point,
                FieldElement alpha,
                Map<Integer, FieldElement> weights) {
            int height = logHeightOf(matrix);
            FieldElement x = extension.lift(
                    point.pow(1L << (logHeight - height)).mul(fri.field().generator()));
            FieldElement atX = Combination.of(row, alpha);
            for (int i = 0; i < matrix.points().size(); i++) {
                FieldElement weight = weights.getOrDefault(height, extension.one());
                FieldElement quotient = Combination.of(matrix.values().get(i), alpha)
                        .sub(atX)
                        .div(matrix.points().get(i).sub(x));
                quotients.merge(height, quotient.mul(weight), FieldElement::add);
                weights.put(height, weight.mul(alpha.pow(row.size())));
            }
        }
    }
}

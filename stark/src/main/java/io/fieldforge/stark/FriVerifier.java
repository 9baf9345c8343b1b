package io.fieldforge.stark;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.hash.Challenger;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.Merkle;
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
    private final FieldElement half;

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
        half = extension.element(2).inverse();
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
        List<List<Quotient>> quotients = quotientsOfEachMatrix(alpha);
        List<Walk> walks = IntStream.range(0, queries.length)
                .mapToObj(query -> new Walk(query, queries[query], root, alpha, quotients))
                .toList();
        int height = logHeight;
        for (int round = 0; round < betas.size(); round++) {
            FriProof.Folding folding = proof.foldings().get(round);
            height -= folding.logArity();
            Fold fold = new Fold(folding, betas.get(round), height, rootsOf(folding.logArity()));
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

    /** The columns of one height are weighted by successive powers of α, a matrix after another and a point after another. */
    private List<List<Quotient>> quotientsOfEachMatrix(FieldElement alpha) {
        Map<Integer, FieldElement> weights = new HashMap<>();
        List<List<Quotient>> all = new ArrayList<>();
        for (Fri.Claim claim : claims) {
            for (Fri.Evaluations matrix : claim.matrices()) {
                int height = logHeightOf(matrix);
                all.add(new ArrayList<>());
                for (int i = 0; i < matrix.points().size(); i++) {
                    FieldElement weight = weights.getOrDefault(height, extension.one());
                    FieldElement value = Combination.of(matrix.values().get(i), alpha);
                    all.getLast().add(new Quotient(height, matrix.points().get(i), value, weight));
                    weights.put(height, weight.mul(alpha.pow(matrix.shape().width())));
                }
            }
        }
        return all;
    }

    /** Place k of a group has the point of place 0 times a root of unity to the bit reversal of k. */
    private List<Root> rootsOf(int logArity) {
        Domain group = Domain.of(fri.field(), 1L << logArity);
        return LongStream.range(0, group.size())
                .mapToObj(place -> group.element(reversed(place, logArity)))
                .map(root -> new Root(root, root.inverse()))
                .toList();
    }

    private int logHeightOf(Fri.Evaluations matrix) {
        return Long.numberOfTrailingZeros(matrix.shape().height()) + parameters.logBlowup();
    }

    static long reversed(long index, int bits) {
        return bits == 0 ? 0 : Long.reverse(index) >>> (Long.SIZE - bits);
    }

    /** A matrix's combined columns f, opened at a point: weight·(value − f(x))/(point − x). */
    private record Quotient(int logHeight, FieldElement point, FieldElement value, FieldElement weight) {}

    private record Root(FieldElement value, FieldElement inverse) {}

    /** A folding with its challenge, the log of the height that it leaves, and the root of unity of each place in a group. */
    private record Fold(FriProof.Folding folding, FieldElement beta, int logHeight, List<Root> roots) {}

    /** One query on its way down: its index, its value, and the inverse of its point in the subgroup. */
    private final class Walk {
        private final int query;
        private final Map<Integer, FieldElement> quotients = new HashMap<>();

        private long index;
        private FieldElement value;
        private FieldElement inverse;

        Walk(int query, long index, FieldElement root, FieldElement alpha, List<List<Quotient>> ofEachMatrix) {
            this.query = query;
            this.index = index;
            FieldElement point = root.pow(reversed(index, logHeight));
            Iterator<List<Quotient>> matrices = ofEachMatrix.iterator();
            for (Merkle.Opening opening : proof.inputOpenings()) {
                for (List<FieldElement> row : opening.queries().get(query).rows()) {
                    addQuotients(matrices.next(), Combination.of(row, alpha), point);
                }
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
            List<FieldElement> row = new ArrayList<>();
            group.forEach(element -> row.addAll(element.coefficients()));
            inverse = inverse.mul(fold.roots.get(position).value);
            FieldElement beta = fold.beta;
            for (int bits = logArity - 1; bits >= 0; bits--, beta = beta.square(), inverse = inverse.square()) {
                for (int pair = 0; pair < 1 << bits; pair++) {
                    FieldElement own = inverse.mul(fold.roots.get(2 * pair).inverse);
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

        private void addQuotients(List<Quotient> ofMatrix, FieldElement atX, FieldElement point) {
            int height = ofMatrix.getFirst().logHeight;
            FieldElement x = extension.lift(
                    point.pow(1L << (logHeight - height)).mul(fri.field().generator()));
            for (Quotient each : ofMatrix) {
                quotients.merge(
                        height, each.value.sub(atX).div(each.point.sub(x)).mul(each.weight), FieldElement::add);
            }
        }
    }
}

package io.fieldforge.stark;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Challenger;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.Merkle;
import io.fieldforge.hash.MerkleTree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.stream.Gatherers;

/** One opening. It sums the quotients of each height, and folds the highest sum down, taking in each of the others as it gets there. */
final class FriProver {
    /** From f(x) and f(−x) to the even part of f plus β times its odd part, at x². */
    private static final Expression FOLD =
            Expression.parse("(plus + minus) * half + (plus - minus) * halfInverse * beta");

    private final Fri fri;
    private final Scope scope;
    private final List<Fri.Request> requests;
    private final Challenger challenger;
    private final int logHeight;

    /** A folding, before the queries are known. */
    private record Round(MerkleTree tree, FieldElement witness, int logArity) {}

    FriProver(Fri fri, Scope scope, List<Fri.Request> requests, Challenger challenger) {
        this.fri = fri;
        this.scope = scope;
        this.requests = requests;
        this.challenger = challenger;
        logHeight = requests.stream()
                .mapToInt(request -> request.committed().logHeight())
                .max()
                .orElseThrow();
    }

    Fri.Opened open() {
        List<Fri.Claim> claims = new ArrayList<>();
        NavigableMap<Integer, FieldVector> sums;
        List<Quotients.Source> sources = requests.stream()
                .flatMap(request -> {
                    Iterator<List<FieldElement>> points = request.points().iterator();
                    return request.committed().extended().stream()
                            .map(matrix -> new Quotients.Source(matrix.in(scope), points.next()));
                })
                .toList();
        try (Quotients quotients = new Quotients(fri, scope, sources)) {
            // 1. Evaluate each column at its points, and fix those values in the transcript.
            List<Fri.Evaluations> values = quotients.evaluate();
            values.forEach(matrix -> matrix.values().forEach(challenger::observe));
            Iterator<Fri.Evaluations> next = values.iterator();
            requests.forEach(request -> claims.add(new Fri.Claim(
                    request.committed().cap(),
                    request.points().stream().map(_ -> next.next()).toList())));

            // 2. A value is right if (p(z) − p(x))/(z − x) is a polynomial. Sum those quotients by powers of α, for
            // each height.
            sums = quotients.sums(values, challenger.sample(fri.extension()));
        }
        return new Fri.Opened(List.copyOf(claims), prove(sums));
    }

    private FriProof prove(NavigableMap<Integer, FieldVector> sums) {
        FriParameters parameters = fri.parameters();
        FieldElement half = fri.field().element(2).inverse();
        Domain highest = Domain.of(fri.field(), 1L << logHeight);
        FieldVector halfInverses = scope.tidy(() ->
                scope.powers(half, highest.root().inverse(), highest.size() / 2).bitReverse());
        List<Integer> logArities = parameters.logArities(sums.navigableKeySet());
        List<Round> rounds = new ArrayList<>();
        FieldVector values = sums.lastEntry().getValue();
        // 3. Commit to the values, draw β, and fold them to a fraction of their length. A lower sum joins at its own
        // height.
        for (int logArity : logArities) {
            MerkleTree tree = fri.merkle().commit(Matrix.ofRows(values, 1 << logArity));
            Fri.observe(challenger, tree.cap());
            rounds.add(new Round(tree, challenger.proveWork(scope, parameters.commitWorkBits()), logArity));
            FieldElement beta = challenger.sample(fri.extension());
            for (int step = 0; step < logArity; step++, beta = beta.square()) {
                values = FOLD.with("half", half)
                        .with("beta", beta)
                        .withStride("plus", values, 2)
                        .withStride("minus", values.slice(1, values.length()), 2)
                        .with("halfInverse", halfInverses.slice(0, values.length() / 2))
                        .evaluate();
            }
            FieldVector joining = sums.get(Long.numberOfTrailingZeros(values.length()));
            if (joining != null) {
                values.addScaledInPlace(joining, beta);
            }
        }
        // 4. What is left is short enough to send whole. Then answer the queries, which are drawn after all of that.
        List<FieldElement> finalPolynomial = interpolate(values.slice(0, 1L << parameters.logFinalLength()));
        fri.observeEnd(challenger, finalPolynomial, logArities);
        FieldElement witness = challenger.proveWork(scope, parameters.queryWorkBits());
        long[] queries = fri.drawQueries(challenger, logHeight);
        List<MerkleTree.Rows> wanted = new ArrayList<>();
        requests.stream()
                .map(Fri.Request::committed)
                .forEach(input -> wanted.add(new MerkleTree.Rows(
                        input.tree(), FriVerifier.shifted(queries, logHeight - input.logHeight()))));
        int folded = 0;
        for (Round round : rounds) {
            folded += round.logArity;
            wanted.add(new MerkleTree.Rows(round.tree, FriVerifier.shifted(queries, folded)));
        }
        Iterator<Merkle.Opening> openings = MerkleTree.openAll(scope, wanted).iterator();
        List<Merkle.Opening> inputs = requests.stream()
                .map(request -> request.committed().split(openings.next()))
                .toList();
        return new FriProof(answer(rounds, queries, openings), inputs, finalPolynomial, witness);
    }

    /** Each coefficient of the extension is transformed alone, by the kernels of the prime field. */
    private List<FieldElement> interpolate(FieldVector reversedValues) {
        int degree = fri.extension().degree();
        long length = reversedValues.length();
        return reversedValues
                .coefficients()
                .transpose(length, degree)
                .inverseNtt(Domain.of(fri.field(), length), Ordering.REVERSED_TO_NATURAL)
                .transpose(degree, length)
                .toList()
                .stream()
                .gather(Gatherers.windowFixed(degree))
                .map(fri.extension()::fromCoefficients)
                .toList();
    }

    private List<FriProof.Folding> answer(List<Round> rounds, long[] queries, Iterator<Merkle.Opening> openings) {
        List<FriProof.Folding> foldings = new ArrayList<>();
        int degree = fri.extension().degree();
        long[] indices = queries;
        for (Round round : rounds) {
            long[] rows = FriVerifier.shifted(indices, round.logArity);
            Merkle.Opening opening = openings.next();
            List<List<FieldElement>> neighbours = new ArrayList<>();
            for (int query = 0; query < rows.length; query++) {
                List<FieldElement> row = opening.queries().get(query).rows().getFirst();
                long own = indices[query] - (rows[query] << round.logArity);
                FieldElement[] others = new FieldElement[(1 << round.logArity) - 1];
                Arrays.setAll(others, i -> {
                    int start = (i < own ? i : i + 1) * degree;
                    return fri.extension().fromCoefficients(row.subList(start, start + degree));
                });
                neighbours.add(List.of(others));
            }
            foldings.add(new FriProof.Folding(
                    round.tree.cap(), round.witness, round.logArity, neighbours, opening.siblings()));
            indices = rows;
        }
        return foldings;
    }
}

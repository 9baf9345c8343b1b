package io.fieldforge.tensor.argument;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Bases;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One opening of {@link Hyrax} commitments.
 *
 * <ol>
 *   <li>The first coordinates of a claim weight the rows of its polynomial. That gives one row, whose commitment the verifier can compute, and the
 *       claim is about its value at the other coordinates.
 *   <li>A sumcheck over all those rows turns the claims into one, on one combination of them.
 *   <li>The inner-product argument of Bootle, Cerulli, Chaidos, Groth and Petit halves that row until one value is left. Nothing is hidden, so the
 *       values of the halves are sent as they are.
 * </ol>
 */
final class Opening {
    private final Hyrax scheme;
    private final Channel channel;
    private final PrimeField field;
    private final List<Hyrax.Statement> statements;
    private final List<RowClaim> claims = new ArrayList<>();
    private final int claimVariables;

    /** The rows of a statement's polynomial, weighted at one point, have a value at another. */
    private record RowClaim(int statement, List<FieldElement> across, List<FieldElement> along, FieldElement value) {}

    /** The rows of all claims, weighted at {@code across}, have a value at {@code along}. */
    private record Merged(List<FieldElement> across, List<FieldElement> along, FieldElement value) {}

    /**
     * One halving. The row becomes low + x·high, and the generators x·low + high.
     *
     * @param crossTerms the low half of the row on the high half of the generators, and the other way round
     * @param value the value of the new row at the coordinates that are left
     */
    private record Round(List<Point> crossTerms, FieldElement x, FieldElement value) {}

    Opening(Hyrax scheme, Channel channel, List<Hyrax.Statement> statements) {
        this.scheme = scheme;
        this.channel = channel;
        this.statements = statements;
        field = scheme.curve().scalarField();
        channel.transcript().absorb("opening row variables", new byte[] {(byte) scheme.rowVariables()});
        for (int index = 0; index < statements.size(); index++) {
            Hyrax.Commitment commitment = statements.get(index).commitment();
            channel.require(
                    commitment.rows().size() == scheme.rows(commitment.variables()),
                    "a commitment has the wrong number of rows");
            channel.transcript().absorbPoints("opened commitment", commitment.rows());
            for (Claim claim : statements.get(index).claims()) {
                add(index, commitment.variables(), claim);
            }
        }
        claimVariables = Shape.of(Math.max(1, claims.size())).variables();
    }

    void prove(Scope scope, Bases generators, IntFunction<Values> polynomials) {
        long length = scheme.rowLength();
        FieldVector rows = scope.zeros(field, length << claimVariables);
        for (int i = 0; i < claims.size(); i++) {
            RowClaim claim = claims.get(i);
            FieldVector place = rows.slice(i * length, (i + 1) * length);
            scope.tidy(() -> {
                place.setInPlace(
                        polynomials.apply(claim.statement).fix(0, claim.across).pad(length));
            });
        }
        Merged merged = merge(powers -> {
            FieldVector weights = scope.zeros(field, rows.length());
            for (int i = 0; i < claims.size(); i++) {
                try (Multilinear eq = Multilinear.eq(scope, field, claims.get(i).along)) {
                    weights.slice(i * length, (i + 1) * length).addScaledInPlace(eq.values(), powers.get(i));
                }
            }
            return List.of(Multilinear.of(rows), Multilinear.of(weights));
        });

        // The generators are never halved, as that would take a product for each. Their factors go into the scalars
        // instead.
        FieldVector row = Multilinear.of(rows).fixFirst(merged.across).values();
        FieldVector factors = scope.vector(field, 1);
        FieldElement value = merged.value;
        for (int done = 0; done < merged.along.size(); done++) {
            FieldVector whole = row;
            long half = row.length() / 2;
            List<FieldElement> rest = merged.along.subList(done + 1, merged.along.size());
            FieldVector scalars = factors.outer(row.columns(2 * half, -half, half))
                    .concat(factors.outer(row.columns(2 * half, half, 3 * half)));
            Round round = halve(
                    merged.along.get(done),
                    value,
                    () -> whole.mulRows(Multilinear.eq(scope, field, rest).values())
                            .rowSums(half)
                            .toList(),
                    () -> generators.msmBatch(scalars).toList());
            row = row.slice(0, half).addScaledInPlace(row.slice(half, 2 * half), round.x);
            factors = factors.outer(scope.vector(field, List.of(round.x, field.one())));
            value = round.value;
        }
    }

    void verify() {
        Merged merged = merge(_ -> List.of());
        List<Round> rounds = new ArrayList<>();
        FieldElement value = merged.value;
        for (FieldElement coordinate : merged.along) {
            rounds.add(halve(coordinate, value, List::of, List::of));
            value = rounds.getLast().value;
        }

        // A round turns the commitment P into x·P + L + x²·R. The last one must be the last value times the last
        // generator.
        List<Point> points = new ArrayList<>();
        List<FieldElement> scalars = new ArrayList<>();
        List<FieldElement> ofGenerators = List.of(value.neg());
        FieldElement later = field.one();
        for (Round round : rounds.reversed()) {
            points.addAll(round.crossTerms);
            scalars.addAll(List.of(later, later.mul(round.x.square())));
            ofGenerators = Stream.concat(ofGenerators.stream().map(round.x::mul), ofGenerators.stream())
                    .toList();
            later = later.mul(round.x);
        }
        points.addAll(scheme.generators());
        scalars.addAll(ofGenerators);
        statements.forEach(statement -> points.addAll(statement.commitment().rows()));
        weightsOfRows(merged.across, later).forEach(weights -> scalars.addAll(List.of(weights)));
        channel.require(
                scheme.curve().msm(points, scalars).isInfinity(), "the opened values are not the committed ones");
    }

    private void add(int statement, int variables, Claim claim) {
        List<FieldElement> point = claim.point();
        if (point.size() != variables) {
            throw new InvalidInputException(
                    "a claim has " + point.size() + " coordinates, for " + variables + " variables");
        }
        channel.transcript().absorb("opened point", point);
        channel.transcript().absorb("opened value", List.of(claim.value()));
        int across = Math.max(0, variables - scheme.rowVariables());
        List<FieldElement> along =
                new ArrayList<>(Collections.nCopies(scheme.rowVariables() - (variables - across), field.zero()));
        along.addAll(point.subList(across, variables));
        claims.add(new RowClaim(statement, point.subList(0, across), along, claim.value()));
    }

    /** The prover gets the weight of each claim, and gives the rows and their weighted tables of eq. */
    private Merged merge(Function<List<FieldElement>, List<Multilinear>> prover) {
        FieldElement ratio = channel.challenge("ratio of claims");
        List<FieldElement> powers =
                Stream.iterate(field.one(), ratio::mul).limit(claims.size()).toList();
        FieldElement total = sum(i -> powers.get(i).mul(claims.get(i).value));
        Sumcheck.Claims end = channel.sumcheck(
                scheme.innerProduct(), claimVariables + scheme.rowVariables(), total, () -> prover.apply(powers));
        List<FieldElement> across = end.point().subList(0, claimVariables);
        List<FieldElement> along =
                end.point().subList(claimVariables, end.point().size());
        List<FieldElement> shares = Multilinear.eqValues(field, across);
        FieldElement weight =
                sum(i -> shares.get(i).mul(powers.get(i)).mul(Multilinear.eq(field, claims.get(i).along, along)));
        channel.require(weight.equals(end.values().getLast()), "the claims of an opening have the wrong weights");
        return new Merged(across, along, end.values().getFirst());
    }

    private Round halve(
            FieldElement coordinate,
            FieldElement value,
            Supplier<List<FieldElement>> halves,
            Supplier<List<Point>> crossTerms) {
        List<FieldElement> values = channel.elements("values of halves", 2, halves);
        FieldElement low = values.getFirst();
        FieldElement high = values.getLast();
        channel.require(
                high.sub(low).mul(coordinate).add(low).equals(value),
                "the halves of an opened row do not give its value");
        List<Point> points = channel.points("cross terms", scheme.curve(), 2, crossTerms);
        FieldElement x = channel.challenge("halving");
        return new Round(points, x, high.mul(x).add(low));
    }

    /** For each statement, the share of each of its rows in the merged row, times a factor. */
    private List<FieldElement[]> weightsOfRows(List<FieldElement> across, FieldElement factor) {
        List<FieldElement[]> weights = statements.stream()
                .map(statement -> Collections.nCopies(
                                statement.commitment().rows().size(), field.zero())
                        .toArray(FieldElement[]::new))
                .toList();
        List<FieldElement> shares = Multilinear.eqValues(field, across);
        for (int i = 0; i < claims.size(); i++) {
            FieldElement share = shares.get(i).mul(factor);
            FieldElement[] own = weights.get(claims.get(i).statement);
            List<FieldElement> ofRows = Multilinear.eqValues(field, claims.get(i).across);
            Arrays.setAll(own, row -> own[row].add(ofRows.get(row).mul(share)));
        }
        return weights;
    }

    private FieldElement sum(IntFunction<FieldElement> ofClaim) {
        return IntStream.range(0, claims.size()).mapToObj(ofClaim).reduce(field.zero(), FieldElement::add);
    }
}

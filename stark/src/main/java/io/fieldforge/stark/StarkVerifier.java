package io.fieldforge.stark;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.hash.Digest;
import io.fieldforge.hash.Matrix;
import io.fieldforge.poly.Transcript;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One check of a proof of a {@link Statement}. The statement fixes every length, and the proof only has to have them. */
record StarkVerifier(Statement statement, MachineProof proof) {
    boolean verify() {
        if (!hasItsShape()) {
            return false;
        }
        // 1. The challenges are drawn as the prover drew them.
        List<FieldElement> terminals = proof.tables().stream()
                .flatMap(table -> table.terminal().stream())
                .toList();
        Statement.Transcript transcript = statement.new Transcript(proof.traceCap());
        transcript.observePermutation(proof.permutationCap(), terminals);
        FieldElement zeta = transcript.observeQuotient(proof.quotientCap());

        // 2. FRI vouches for the values at ζ, and for their number and their field.
        List<Fri.Claim> claims = Stream.of(
                        claim(Part.TRACE, proof.traceCap(), zeta),
                        new Fri.Claim(
                                proof.quotientCap(),
                                indices()
                                        .boxed()
                                        .flatMap(index -> chunks(index, zeta))
                                        .toList()),
                        claim(Part.FIXED, statement.fixedCap(), zeta),
                        claim(Part.PERMUTATION, proof.permutationCap(), zeta))
                .filter(claim -> !claim.matrices().isEmpty())
                .toList();

        // 3. Those values must fit the constraints, and the buses must balance.
        return statement.fri().verify(claims, proof.opening(), transcript.challenger())
                && statement.balances(terminals)
                && indices().allMatch(index -> {
                    MachineProof.Table opened = proof.tables().get(index);
                    return statement
                            .tables()
                            .get(index)
                            .holdsAt(zeta, opened, transcript.parameters(index, opened.terminal()));
                });
    }

    private boolean hasItsShape() {
        return proof.tables().size() == statement.tables().size()
                && indices()
                        .allMatch(index -> hasItsShape(
                                statement.tables().get(index), proof.tables().get(index)))
                && proof.permutationCap().isEmpty() != statement.has(Part.PERMUTATION)
                && Stream.of(proof.traceCap(), proof.permutationCap(), proof.quotientCap())
                        .allMatch(statement.fri()::areDigests);
    }

    /** Plonky3 may open the next row where nothing reads it. */
    private boolean hasItsShape(Table table, MachineProof.Table opened) {
        return opened.logRows() == table.rows().logSize()
                && opened.quotientChunks().size() == table.constraints().chunks()
                && opened.terminal().isPresent() == table.has(Part.PERMUTATION)
                && opened.terminal().stream()
                        .allMatch(terminal ->
                                terminal.field().equals(statement.fri().extension()))
                && Stream.of(Part.values()).allMatch(part -> {
                    int width = table.columns(part).size();
                    MachineProof.Values values = opened.of(part);
                    return values.local().size() == width
                            && (values.next().size() == width
                                    || (values.next().isEmpty() && !table.readsNextRow(part)));
                });
    }

    private Fri.Claim claim(Part part, List<Digest> cap, FieldElement zeta) {
        return new Fri.Claim(
                cap,
                statement.with(part).stream()
                        .map(index -> {
                            Table table = statement.tables().get(index);
                            MachineProof.Values values =
                                    proof.tables().get(index).of(part);
                            boolean hasNext = !values.next().isEmpty();
                            return new Fri.Evaluations(
                                    new Matrix.Shape(
                                            table.rows().size(),
                                            table.columns(part).size()),
                                    table.points(zeta, hasNext),
                                    hasNext ? List.of(values.local(), values.next()) : List.of(values.local()));
                        })
                        .toList());
    }

    private Stream<Fri.Evaluations> chunks(int index, FieldElement zeta) {
        Matrix.Shape shape = new Matrix.Shape(
                statement.tables().get(index).rows().size(),
                statement.fri().extension().degree());
        return proof.tables().get(index).quotientChunks().stream()
                .map(values -> new Fri.Evaluations(shape, List.of(zeta), List.of(values)));
    }

    private IntStream indices() {
        return IntStream.range(0, statement.tables().size());
    }
}

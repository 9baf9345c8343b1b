package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Matrix;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A {@link Machine} with its fixed columns on a device. It belongs to the engine, and serves any number of proofs at once, from any scopes. Traces
 * and public values go by the name of their table, and a table with no public values may be left out of the latter.
 */
public final class ProverKey implements AutoCloseable {
    private final Machine machine;
    private final Map<Integer, Matrix> fixed = new TreeMap<>();
    private final Optional<Fri.Committed> committed;
    private final VerifierKey verifierKey;

    /** The matrices fit their tables, and are copied. */
    ProverKey(Machine machine, SortedMap<Integer, Matrix> given) {
        this.machine = machine;
        Map<String, Long> rows = new HashMap<>();
        given.forEach((table, matrix) ->
                rows.put(machine.tables().get(table).name(), matrix.shape().height()));
        committed = given.values().stream()
                .findFirst()
                .map(Matrix::scope)
                .map(scope -> scope.tidyAll(() -> {
                    given.forEach((table, matrix) -> fixed.put(
                            table,
                            Matrix.ofColumns(
                                    matrix.in(scope).columns().copy(),
                                    matrix.shape().width())));
                    List<Matrix> matrices = List.copyOf(fixed.values());
                    Fri.Committed commitment = machine.fri()
                            .commit(
                                    matrices,
                                    matrices.stream()
                                            .map(matrix -> Domain.of(
                                                    matrix.field(),
                                                    matrix.shape().height()))
                                            .toList());
                    matrices.forEach(Matrix::share);
                    return commitment.share();
                }));
        verifierKey = new VerifierKey(committed.map(Fri.Committed::cap).orElse(List.of()), rows);
    }

    /** Returns what a verifier needs. */
    public VerifierKey verifierKey() {
        return verifierKey;
    }

    /**
     * Proves that the traces satisfy the machine. They are in the scope, or are shared. All work runs there, and leaves nothing.
     *
     * @throws InvalidInputException with the table, row and text of a constraint that is broken; with a tuple that does not balance, and where it
     *     was sent; or if the traces or the values do not fit the machine
     */
    public MachineProof prove(Scope scope, Map<String, Matrix> traces, Map<String, List<FieldElement>> publicValues) {
        return prover(scope, traces, publicValues).prove();
    }

    /**
     * Returns a copy of a table's trace, with a column set to the multiplicities that balance its bus. A tuple that the table has twice is counted
     * in its first row. One that it lacks is left to other tables, or for {@link #prove} to name.
     *
     * @param column a column that, but for its sign, is the count of just one lookup
     * @param traces those of all tables on the bus. The table's own may be missing, if it has fixed columns and only this other one.
     * @throws InvalidInputException if the column is no such count, or a trace is missing or does not fit
     */
    public Matrix withMultiplicities(
            Scope scope,
            String table,
            String column,
            Map<String, Matrix> traces,
            Map<String, List<FieldElement>> publicValues) {
        int index = machine.placeOf(table);
        Air air = machine.tables().get(index);
        Multiplicity multiplicity = Multiplicity.find(machine.buses(), index, air, column);
        FieldVector columns = scope.tidy(() -> {
            Map<String, Matrix> complete = new HashMap<>(traces);
            Long rows = verifierKey.rows().get(table);
            if (rows != null && air.columns().size() == 1) {
                complete.computeIfAbsent(table, _ -> Matrix.ofColumns(scope.zeros(air.field(), rows), 1));
            }
            Traces all = collect(scope, complete, publicValues);
            FieldVector counts = multiplicity.count(all);
            FieldVector copy = all.trace(index).columns().copy();
            long start = air.columns().indexOf(column) * counts.length();
            copy.slice(start, start + counts.length()).setInPlace(counts);
            return copy;
        });
        return Matrix.ofColumns(columns, air.columns().size());
    }

    /** Frees the fixed columns and their tree. */
    @Override
    public void close() {
        fixed.values().forEach(Matrix::close);
        committed.ifPresent(Fri.Committed::close);
    }

    StarkProver prover(Scope scope, Map<String, Matrix> traces, Map<String, List<FieldElement>> publicValues) {
        Traces all = collect(scope, traces, publicValues);
        List<Table> tables = machine.at(IntStream.range(0, machine.tables().size())
                .mapToObj(table -> all.trace(table).shape().height())
                .toList());
        return new StarkProver(
                new Statement(machine.fri(), true, tables, all.publicValues(), verifierKey.cap()),
                all,
                machine.buses(),
                committed);
    }

    private Traces collect(Scope scope, Map<String, Matrix> traces, Map<String, List<FieldElement>> publicValues) {
        Map<Integer, Matrix> byPlace = new HashMap<>();
        traces.forEach((name, trace) -> {
            int index = machine.placeOf(name);
            Air air = machine.tables().get(index);
            long height = trace.shape().height();
            byPlace.put(index, Machine.naming(air, () -> {
                Traces.requireFit(air, "trace", air.columns(), trace);
                if (verifierKey.rows().getOrDefault(name, height) != height) {
                    throw new InvalidInputException("the fixed columns have "
                            + verifierKey.rows().get(name) + " rows, and the trace " + height);
                }
                return trace;
            }));
        });
        return new Traces(scope, machine.tables(), byPlace, fixed, machine.inOrder(publicValues));
    }
}

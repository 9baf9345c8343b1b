package io.fieldforge.stark;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Digest;
import io.fieldforge.hash.Matrix;
import io.fieldforge.poly.Transcript;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** One proof of a {@link Statement}, whether that is a machine or a single AIR. */
final class StarkProver {
    private final Statement statement;
    private final Fri fri;
    private final List<Table> tables;
    private final Traces traces;
    private final Scope scope;
    private final Buses buses;
    private final Map<Part, Fri.Committed> committed = new EnumMap<>(Part.class);
    private final SortedMap<Integer, FieldElement> terminals = new TreeMap<>();

    /** What the protocol gives on any traces, and whether that is a valid proof. */
    record Attempt(MachineProof proof, boolean holds) {}

    StarkProver(Statement statement, Traces traces, Buses buses, Optional<Fri.Committed> fixed) {
        this.statement = statement;
        this.traces = traces;
        this.buses = buses;
        fri = statement.fri();
        tables = statement.tables();
        scope = traces.scope();
        fixed.ifPresent(commitment -> committed.put(Part.FIXED, commitment));
    }

    /** A mistake shows at the verifier's point, for next to nothing. Only then are the traces searched for it. */
    MachineProof prove() {
        Attempt attempt = scope.tidyAll(this::attempt);
        if (!attempt.holds) {
            throw mistake();
        }
        return attempt.proof;
    }

    Attempt attempt() {
        // 1. Commit to the traces, so that they are fixed before any challenge. Wrong tuples or broken constraints then
        // cannot cancel.
        List<Digest> traceCap = commit(
                Part.TRACE,
                statement.with(Part.TRACE).stream().map(traces::trace).toList());
        Statement.Transcript transcript = statement.new Transcript(traceCap);

        // 2. Commit to the fractions of the lookups, whose totals add up to zero only if every bus balances.
        List<Digest> permutationCap = statement.has(Part.PERMUTATION) ? commitPermutation(transcript) : List.of();
        transcript.observePermutation(permutationCap, List.copyOf(terminals.values()));

        // 3. Commit to each table's combination of constraints over xⁿ − 1. That is a polynomial only if they hold in
        // every row.
        Fri.Committed quotient = commitQuotients(transcript);
        FieldElement zeta = transcript.observeQuotient(quotient.cap());

        // 4. Open all at the random point ζ, where different polynomials almost surely differ. FRI proves that they are
        // polynomials.
        List<Fri.Request> requests = new ArrayList<>(
                committed.keySet().stream().map(part -> request(part, zeta)).toList());
        requests.add(
                1,
                new Fri.Request(
                        quotient, Collections.nCopies(quotient.extended().size(), List.of(zeta))));
        Fri.Opened opened = fri.open(scope, requests, transcript.challenger());
        List<MachineProof.Table> values = byTable(opened.claims());

        return new Attempt(
                new MachineProof(traceCap, permutationCap, quotient.cap(), values, opened.proof()),
                statement.balances(List.copyOf(terminals.values()))
                        && IntStream.range(0, tables.size())
                                .allMatch(i -> tables.get(i)
                                        .holdsAt(zeta, values.get(i), transcript.parameters(i, terminalOf(i)))));
    }

    private List<Digest> commit(Part part, List<Matrix> matrices) {
        Fri.Committed commitment = fri.commit(
                matrices,
                statement.with(part).stream()
                        .map(index -> tables.get(index).rows())
                        .toList());
        committed.put(part, commitment);
        return commitment.cap();
    }

    private List<Digest> commitPermutation(Statement.Transcript transcript) {
        List<Matrix> matrices = new ArrayList<>();
        for (int index : statement.with(Part.PERMUTATION)) {
            Table table = tables.get(index);
            FieldVector columns = scope.tidy(() -> {
                LogUp.Trace trace = table.constraints()
                        .logUp()
                        .trace(new Bindings(
                                traces.onRows(index).columns(), transcript.parameters(index, Optional.empty())));
                terminals.put(index, trace.terminal());
                return trace.columns().columns();
            });
            matrices.add(
                    Matrix.ofColumns(columns, table.columns(Part.PERMUTATION).size()));
        }

        List<Digest> cap = commit(Part.PERMUTATION, matrices);
        matrices.forEach(Matrix::close);
        return cap;
    }

    private Fri.Committed commitQuotients(Statement.Transcript transcript) {
        Map<Part, Iterator<Matrix>> extended = new EnumMap<>(Part.class);
        committed.forEach(
                (part, commitment) -> extended.put(part, commitment.extended().iterator()));
        List<Matrix> chunks = new ArrayList<>();
        try (KnownColumns known = new KnownColumns(scope)) {
            for (int index = 0; index < tables.size(); index++) {
                Table table = tables.get(index);
                Map<Part, Matrix> own = new EnumMap<>(Part.class);
                extended.entrySet().stream()
                        .filter(entry -> table.has(entry.getKey()))
                        .forEach(entry ->
                                own.put(entry.getKey(), entry.getValue().next().in(scope)));
                chunks.addAll(table.quotient(own, transcript.parameters(index, terminalOf(index)), known));
            }
        }
        Fri.Committed quotient = fri.commit(
                chunks,
                tables.stream().flatMap(table -> table.chunkCosets().stream()).toList());
        chunks.forEach(Matrix::close);
        return quotient;
    }

    /** Plonky3's proof of a single AIR opens the next row whether or not it is read. */
    private Fri.Request request(Part part, FieldElement zeta) {
        return new Fri.Request(
                Objects.requireNonNull(committed.get(part)),
                statement.with(part).stream()
                        .map(tables::get)
                        .map(table -> table.points(zeta, !statement.isMachine() || table.readsNextRow(part)))
                        .toList());
    }

    private List<MachineProof.Table> byTable(List<Fri.Claim> claims) {
        Deque<Fri.Claim> left = new ArrayDeque<>(claims);
        Iterator<Fri.Evaluations> ofTraces = left.pop().matrices().iterator();
        Iterator<Fri.Evaluations> ofChunks = left.pop().matrices().iterator();
        Iterator<Fri.Evaluations> ofFixed =
                statement.has(Part.FIXED) ? left.pop().matrices().iterator() : Collections.emptyIterator();
        Iterator<Fri.Evaluations> ofPermutations = left.isEmpty()
                ? Collections.emptyIterator()
                : left.pop().matrices().iterator();
        List<MachineProof.Table> all = new ArrayList<>();
        for (Table table : tables) {
            all.add(new MachineProof.Table(
                    table.rows().logSize(),
                    valuesOf(ofTraces.next()),
                    table.has(Part.FIXED) ? valuesOf(ofFixed.next()) : MachineProof.Values.NONE,
                    table.has(Part.PERMUTATION) ? valuesOf(ofPermutations.next()) : MachineProof.Values.NONE,
                    IntStream.range(0, table.constraints().chunks())
                            .mapToObj(_ -> ofChunks.next().values().getFirst())
                            .toList(),
                    terminalOf(all.size())));
        }
        return all;
    }

    private Optional<FieldElement> terminalOf(int table) {
        return Optional.ofNullable(terminals.get(table));
    }

    /** A broken constraint comes first, as it often unbalances a bus too, and says more. */
    private RuntimeException mistake() {
        for (int index : statement.with(Part.TRACE)) {
            Table table = tables.get(index);
            Optional<String> violation = scope.tidyAll(() -> table.firstViolation(traces.onRows(index)));
            if (violation.isPresent()) {
                return new InvalidInputException(
                        (statement.isMachine() ? "table '" + table.air().name() + "': " : "") + violation.get());
            }
        }
        return buses.all().stream()
                .flatMap(bus -> new Traffic(bus, traces).firstImbalance().stream())
                .findFirst()
                .<RuntimeException>map(InvalidInputException::new)
                .orElseGet(() -> new DeviceException(
                        "the trace satisfies its constraints, but the device's proof of that is wrong"));
    }

    private static MachineProof.Values valuesOf(Fri.Evaluations matrix) {
        return new MachineProof.Values(
                matrix.values().getFirst(),
                matrix.values().size() > 1 ? matrix.values().getLast() : List.of());
    }
}

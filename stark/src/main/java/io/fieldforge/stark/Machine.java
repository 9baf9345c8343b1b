package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.hash.Matrix;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Several {@link Air}s of any heights in one proof, with lookups between them, as Plonky3's batch-stark has it. The fields and hashes are those of
 * {@link Stark}. {@link #setup} gives the prover, and {@link #verify} needs no engine. Proofs are not zero-knowledge. Thread-safe.
 *
 * {@snippet :
 * PrimeField field = SmallFields.BABY_BEAR;
 * Machine machine = Machine.of(List.of(
 *         Air.builder(field).name("main").columns("a").send("digits", "a", "1").build(),
 *         Air.builder(field).name("range").fixed("v").columns("m").receive("digits", "v", "m").build()));
 * ProverKey key = machine.setup(Map.of("range", Matrix.ofColumns(scope.vector(field, 0, 1, 2, 3), 1)));
 * Matrix main = Matrix.ofColumns(scope.vector(field, 3, 1), 1);
 * Matrix range = key.withMultiplicities(scope, "range", "m", Map.of("main", main), Map.of());
 * MachineProof proof = key.prove(scope, Map.of("main", main, "range", range), Map.of());
 * boolean valid = machine.verify(key.verifierKey(), proof, Map.of(), Map.of("main", 2L));
 * }
 */
public final class Machine {
    /** The most tables. */
    public static final int MAX_TABLES = 1 << 10;

    private final List<Air> tables;
    private final Map<String, Integer> places = new HashMap<>();
    private final Fri fri;
    private final Buses buses;

    /** By a table's place and its chunks. Expressions remember their translation, so these are worth keeping. */
    private final Map<List<Integer>, Constraints> constraints = new ConcurrentHashMap<>();

    /** By a table's place and its height. */
    private final Map<List<Long>, Table> sized = new ConcurrentHashMap<>();

    private Machine(List<Air> tables, FriParameters parameters) {
        if (tables.isEmpty() || tables.size() > MAX_TABLES) {
            throw new InvalidInputException("a machine has 1 to " + MAX_TABLES + " tables, not " + tables.size());
        }
        this.tables = tables;
        fri = Fri.forStarks(tables.getFirst().field(), parameters);
        for (Air air : tables) {
            if (places.put(air.name(), places.size()) != null) {
                throw new InvalidInputException("two tables have the name '" + air.name() + "'");
            }
            if (!air.field().equals(fri.field())) {
                throw new InvalidInputException("the table '" + air.name() + "' is over " + air.field()
                        + ", and the first over " + fri.field());
            }
        }
        buses = new Buses(tables);
        for (Air air : tables) {
            if (!air.unreadColumns().isEmpty()) {
                System.getLogger("io.fieldforge")
                        .log(
                                System.Logger.Level.WARNING,
                                "no constraint or lookup of the table '" + air.name() + "' reads the columns "
                                        + air.unreadColumns());
            }
        }
    }

    /** Returns {@link #of(List, FriParameters)} with {@link FriParameters#DEFAULT}. */
    public static Machine of(List<Air> tables) {
        return of(tables, FriParameters.DEFAULT);
    }

    /**
     * Returns the machine. It logs a warning for each table with {@link Air#unreadColumns}.
     *
     * @throws InvalidInputException if two tables have one name, they are not all over BabyBear or all over KoalaBear, or the tuples of a bus differ
     *     in width
     */
    public static Machine of(List<Air> tables, FriParameters parameters) {
        return new Machine(List.copyOf(tables), parameters);
    }

    /** Returns the tables, in their order. */
    public List<Air> tables() {
        return tables;
    }

    /**
     * Commits to the fixed columns, which are copied. They must all be in one scope.
     *
     * @param fixed a matrix for each table that has any, by its name
     * @throws InvalidInputException if one is missing, or does not fit its table or the parameters
     */
    public ProverKey setup(Map<String, Matrix> fixed) {
        requireFixedTables(fixed.keySet(), "there are fixed columns for");
        SortedMap<Integer, Matrix> byPlace = new TreeMap<>();
        fixed.forEach((name, matrix) -> {
            Air air = tables.get(placeOf(name));
            byPlace.put(placeOf(name), naming(air, () -> {
                Traces.requireFit(air, "fixed matrix", air.fixedColumns(), matrix);
                tableAt(placeOf(name), matrix.shape().height());
                return matrix;
            }));
        });
        return new ProverKey(this, byPlace);
    }

    /**
     * Returns whether a proof is valid for tables of these heights. A proof of shorter tables would prove less, so the heights are part of the claim.
     *
     * @param proof what the prover gave, which may be anything
     * @param publicValues those of each table that has any, by its name
     * @param rows the height of each table whose AIR and key do not fix it, by its name; {@link #rowsOf} lets the prover choose
     * @throws InvalidInputException if the key or the values do not fit the machine, or a height is missing
     */
    public boolean verify(
            VerifierKey key, MachineProof proof, Map<String, List<FieldElement>> publicValues, Map<String, Long> rows) {
        List<List<FieldElement>> values = inOrder(publicValues);
        List<Long> heights = List.copyOf(rows(key, rows).values());
        if (key.rows().entrySet().stream()
                .anyMatch(fixed -> !fixed.getValue().equals(heights.get(placeOf(fixed.getKey()))))) {
            return false;
        }
        List<Table> claimed;
        try {
            claimed = at(heights);
        } catch (InvalidInputException _) {
            return false;
        }
        return new StarkVerifier(new Statement(fri, true, claimed, values, key.cap()), proof).verify();
    }

    /**
     * Returns the height of every table, in their order: the given one, or else the key's, or else the AIR's.
     *
     * @throws InvalidInputException if the key does not fit the machine, a name is unknown, or a table has none
     */
    public SequencedMap<String, Long> rows(VerifierKey key, Map<String, Long> given) {
        requireFit(key);
        given.keySet().forEach(this::placeOf);
        SequencedMap<String, Long> all = new LinkedHashMap<>();
        for (Air air : tables) {
            Long height = given.getOrDefault(air.name(), key.rows().get(air.name()));
            all.put(
                    air.name(),
                    height != null
                            ? height
                            : air.rows()
                                    .orElseThrow(() -> new InvalidInputException(
                                            "a proof of a shorter table proves less, so the rows of '" + air.name()
                                                    + "' must be given")));
        }
        return all;
    }

    /**
     * Checks the form of a key.
     *
     * @throws InvalidInputException unless it is for the tables that have fixed columns here, and has digests of this machine's hash
     */
    public void requireFit(VerifierKey key) {
        requireFixedTables(key.rows().keySet(), "the key is for");
        if (key.cap().isEmpty() != key.rows().isEmpty() || !fri.areDigests(key.cap())) {
            throw new InvalidInputException("the key's commitment is not one of this machine's field and hash");
        }
    }

    /** Returns the heights that a proof's prover chose, by name; 0 for a table that it lacks. */
    public SequencedMap<String, Long> rowsOf(MachineProof proof) {
        SequencedMap<String, Long> all = new LinkedHashMap<>();
        for (Air air : tables) {
            int log = all.size() < proof.tables().size()
                    ? proof.tables().get(all.size()).logRows()
                    : -1;
            all.put(air.name(), log >= 0 && log < Long.SIZE - 1 ? 1L << log : 0);
        }
        return all;
    }

    /**
     * Returns the conjectured security of the weakest round, which may be that of the lookups. What is proven is about half of it.
     *
     * @param rows the height of each table whose AIR does not fix it, by its name
     * @throws InvalidInputException with the reason, if a height is missing, or these heights have no sound proof
     */
    public int conjecturedSecurityBits(Map<String, Long> rows) {
        return Soundness.ofStark(
                fri,
                at(tables.stream()
                        .map(air -> rows.getOrDefault(air.name(), air.rows().orElse(0)))
                        .toList()),
                buses.width());
    }

    /**
     * Reads the JSON of {@link MachineProof#toJson}, or of Plonky3. It stops as soon as there is more than a proof of this machine can hold.
     *
     * @param json the bytes, which this does not close
     * @throws InvalidInputException if they are not such a proof, or a value is past the modulus
     * @throws IOException if the stream fails
     */
    public MachineProof proofFromJson(InputStream json) throws IOException {
        return new ProofReader(fri).machine(new ProofLimit(fri, tables).json(json));
    }

    /**
     * Reads {@link MachineProof#toPostcard}, as {@link #proofFromJson} reads JSON.
     *
     * @throws IOException if the stream fails
     */
    public MachineProof proofFromPostcard(InputStream bytes) throws IOException {
        return new ProofReader(fri).machine(new ProofLimit(fri, tables).postcard(bytes, ProofLayouts.MACHINE));
    }

    Fri fri() {
        return fri;
    }

    Buses buses() {
        return buses;
    }

    int placeOf(String table) {
        Integer place = places.get(table);
        if (place == null) {
            throw new InvalidInputException("there is no table '" + table + "' among "
                    + tables.stream().map(Air::name).toList());
        }
        return place;
    }

    /** The public values of each table, checked. */
    List<List<FieldElement>> inOrder(Map<String, List<FieldElement>> publicValues) {
        publicValues.keySet().forEach(this::placeOf);
        return tables.stream()
                .map(air -> naming(air, () -> {
                    List<FieldElement> values = List.copyOf(publicValues.getOrDefault(air.name(), List.of()));
                    air.named(values);
                    return values;
                }))
                .toList();
    }

    /** The tables at these heights. It refuses those that have no proof, or no sound one. */
    List<Table> at(List<Long> heights) {
        List<Table> all = IntStream.range(0, tables.size())
                .mapToObj(place -> naming(tables.get(place), () -> tableAt(place, heights.get(place))))
                .toList();
        int logBlowup = fri.parameters().logBlowup();
        long cap = Math.min(
                Collections.max(heights) << logBlowup, 1L << fri.parameters().capHeight());
        long modulus = fri.field().modulus().longValueExact();
        long counted = 0;
        for (Table table : all) {
            if (table.rows().size() << logBlowup < cap) {
                throw new InvalidInputException(
                        "a cap of %s nodes would leave out the table '%s', which extends to %s rows; lower cap_height"
                                .formatted(cap, table.air().name(), table.rows().size() << logBlowup));
            }
            long bounds = table.air().lookups().stream()
                    .flatMap(lookup -> lookup.terms().stream())
                    .mapToLong(Lookup.Term::countBound)
                    .sum();
            counted += Math.min(bounds, modulus) * table.rows().size();
            if (counted >= modulus) {
                throw new InvalidInputException(
                        "the lookups' counts could wrap around: their bounds times their tables' rows add up to the modulus or more");
            }
        }
        return all;
    }

    /** Runs work that can refuse something of a table, but does not know its name. */
    static <T> T naming(Air table, Supplier<T> work) {
        try {
            return work.get();
        } catch (InvalidInputException e) {
            throw new InvalidInputException("table '" + table.name() + "': " + e.getMessage());
        }
    }

    private Table tableAt(int place, long height) {
        Air air = tables.get(place);
        return sized.computeIfAbsent(
                List.of((long) place, height),
                _ -> Table.of(fri, air, height, rows -> {
                    int chunks = air.degrees().chunksInMachine(rows);
                    return constraints.computeIfAbsent(
                            List.of(place, chunks),
                            _ -> new Constraints(
                                    air,
                                    new LogUp(fri.extension(), air, buses.of(place), buses.width(), chunks),
                                    chunks));
                }));
    }

    private void requireFixedTables(Set<String> given, String what) {
        List<String> expected = tables.stream()
                .filter(air -> !air.fixedColumns().isEmpty())
                .map(Air::name)
                .toList();
        if (!given.equals(Set.copyOf(expected))) {
            throw new InvalidInputException(
                    "the tables with fixed columns are " + expected + ", and " + what + " " + new TreeSet<>(given));
        }
    }
}

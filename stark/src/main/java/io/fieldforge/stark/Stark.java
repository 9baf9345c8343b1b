package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.hash.Matrix;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The prover and the verifier of one {@link Air}, as Plonky3's uni-stark has them: on BabyBear or KoalaBear, with Poseidon2 of width
 * 16 and challenges in the extension of degree 4. Proofs are not zero-knowledge. Thread-safe.
 *
 * {@snippet :
 * Air air = Air.of(SmallFields.BABY_BEAR, List.of("a"), List.of(), List.of(Expression.parse("a * (a - 1)")));
 * Stark stark = Stark.of(air);
 * StarkProof proof = stark.prove(Matrix.ofColumns(scope.vector(air.field(), 0, 1, 1, 0), 1), List.of());
 * boolean valid = stark.verify(proof, List.of());
 * }
 */
public final class Stark {
    private final Air air;
    private final Fri fri;
    private final Constraints constraints;

    /** By their height. */
    private final Map<Long, Table> tables = new ConcurrentHashMap<>();

    private Stark(Air air, Fri fri) {
        this.air = air;
        this.fri = fri;
        int chunks = air.degrees().chunksAlone();
        constraints = new Constraints(air, new LogUp(fri.extension(), air, List.of(), 1, chunks), chunks);
    }

    /**
     * Returns the proof system with {@link FriParameters#DEFAULT}.
     *
     * @throws InvalidInputException if the AIR needs a {@link Machine}, or its field is neither BabyBear nor KoalaBear
     */
    public static Stark of(Air air) {
        return of(air, FriParameters.DEFAULT);
    }

    /**
     * Returns the proof system with the caller's parameters.
     *
     * @throws InvalidInputException if the AIR needs a {@link Machine}, or its field is neither BabyBear nor KoalaBear
     */
    public static Stark of(Air air, FriParameters parameters) {
        if (air.fixedColumns().size()
                        + air.periodicColumns().size()
                        + air.lookups().size()
                > 0) {
            throw new InvalidInputException(
                    "an AIR with fixed columns, periodic columns or lookups is proved as a table of a Machine");
        }
        return new Stark(air, Fri.forStarks(air.field(), parameters));
    }

    /** Returns {@link #conjecturedSecurityBits(long)} for the AIR's rows, or else for the most that a prover could choose. */
    public int conjecturedSecurityBits() {
        return conjecturedSecurityBits(air.rows().orElse(1L << fri.maxLogHeight()));
    }

    /**
     * Returns the conjectured security of the weakest round, which falls as the trace grows. What is proven is about half of it.
     *
     * @param rows the height of the trace
     * @throws InvalidInputException if the parameters do not take that height
     */
    public int conjecturedSecurityBits(long rows) {
        fri.requireHeight(rows);
        return Soundness.ofStark(fri, List.of(new Table(air, Domain.of(fri.field(), rows), constraints)), 1);
    }

    /**
     * Proves that a trace satisfies the constraints. All work on it runs in its scope, and leaves nothing there.
     *
     * @param trace a column for each of the AIR's
     * @param publicValues a value for each of the AIR's
     * @throws InvalidInputException with the first row and constraint that fail, or if the trace or the values do not fit the AIR
     */
    public StarkProof prove(Matrix trace, List<FieldElement> publicValues) {
        air.named(publicValues);
        Traces.requireFit(air, "trace", air.columns(), trace);
        Statement statement = statement(trace.shape().height(), publicValues);
        Traces traces = new Traces(trace.scope(), List.of(air), Map.of(0, trace), Map.of(), statement.publicValues());
        return StarkProof.of(new StarkProver(statement, traces, new Buses(List.of(air)), Optional.empty()).prove());
    }

    /**
     * Returns whether a proof is valid. It runs on the host, and needs no engine.
     * Unless the AIR {@linkplain Air#withRows fixes its rows}, the prover has chosen them: {@link StarkProof#logRows} says how many.
     *
     * @param proof what the prover gave, which may be anything
     * @param publicValues a value for each of the AIR's
     * @throws InvalidInputException if the values do not fit the AIR
     */
    public boolean verify(StarkProof proof, List<FieldElement> publicValues) {
        air.named(publicValues);
        Statement statement;
        try {
            statement = statement(fri.takesHeight(proof.logRows()) ? 1L << proof.logRows() : 0, publicValues);
        } catch (InvalidInputException _) {
            return false;
        }
        return new StarkVerifier(statement, proof.asMachineProof()).verify();
    }

    /**
     * Reads the JSON of {@link StarkProof#toJson}, or of Plonky3. It stops as soon as there is more than a proof of this AIR can hold.
     *
     * @param json the bytes, which this does not close
     * @throws InvalidInputException if they are not such a proof, or a value is past the modulus
     * @throws IOException if the stream fails
     */
    public StarkProof proofFromJson(InputStream json) throws IOException {
        return new ProofReader(fri).single(new ProofLimit(fri, List.of(air)).json(json));
    }

    /**
     * Reads {@link StarkProof#toPostcard}, as {@link #proofFromJson} reads JSON.
     *
     * @throws IOException if the stream fails
     */
    public StarkProof proofFromPostcard(InputStream bytes) throws IOException {
        return new ProofReader(fri).single(new ProofLimit(fri, List.of(air)).postcard(bytes, ProofLayouts.SINGLE));
    }

    private Statement statement(long height, List<FieldElement> publicValues) {
        Table table = tables.computeIfAbsent(height, _ -> Table.of(fri, air, height, _ -> constraints));
        return new Statement(fri, false, List.of(table), List.of(publicValues), List.of());
    }
}

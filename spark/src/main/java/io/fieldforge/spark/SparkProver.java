package io.fieldforge.spark;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.circom.ProofSystem;
import io.fieldforge.circom.SnarkProof;
import io.fieldforge.circom.Wtns;
import io.fieldforge.groth16.Groth16;
import io.fieldforge.plonk.Plonk;
import io.fieldforge.spark.internal.RowJob;
import io.fieldforge.spark.internal.StoredFile;
import io.fieldforge.spark.internal.TaskDevice;
import io.fieldforge.witness.WitnessCalculator;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Many proofs of one circom circuit, one to a row. Each executor loads the key once, by
 * {@link ProofSystem#loadWithoutSubgroupCheck}. Each method adds the texts of snarkjs's two files as
 * {@code proof} and {@code public}, and {@code error}, which is null unless the row's input is bad. Other columns pass through, and
 * nothing runs until the result is used.
 */
public final class SparkProver {
    private static final StructType PROOF =
            new StructType().add("proof", DataTypes.StringType).add("public", DataTypes.StringType);

    private final ProofSystem<?> system;
    private final String zkey;

    /** The garbage collector frees it. */
    private record Circuit(WitnessCalculator calculator) implements AutoCloseable {
        @Override
        public void close() {}
    }

    /** The key, as a task finds it. */
    private record StoredKey(ProofSystem<?> system, StoredFile file, Broadcast<SerializableConfiguration> access)
            implements Serializable {
        List<Row> prove(Function<RowJob.Work, List<Row>> rows, Function<Row, Wtns> witness) {
            TaskDevice device = TaskDevice.current();
            return device.withResident(
                    List.of(system, file),
                    file.length(),
                    () -> file.parse(access, bytes -> system.loadWithoutSubgroupCheck(device.engine(), bytes)),
                    key -> rows.apply(some -> some.stream()
                            .<SnarkProof>map(row -> key.prove(witness.apply(row)))
                            .map(proof -> RowFactory.create(proof.toJson(), proof.publicInputsToJson()))
                            .toList()));
        }
    }

    private SparkProver(ProofSystem<?> system, String zkey) {
        this.system = system;
        this.zkey = zkey;
    }

    /**
     * Returns the prover of a Groth16 key.
     *
     * @param zkey a file that every executor can read
     */
    public static SparkProver groth16(String zkey) {
        return new SparkProver(Groth16.SYSTEM, zkey);
    }

    /**
     * Returns the prover of a PLONK key.
     *
     * @param zkey a file that every executor can read
     */
    public static SparkProver plonk(String zkey) {
        return new SparkProver(Plonk.SYSTEM, zkey);
    }

    /**
     * Proves each witness, and verifies the proof.
     *
     * @param witnesses rows with the bytes of a .wtns file in {@code witness}
     */
    public Dataset<Row> prove(Dataset<Row> witnesses) {
        StoredKey key = storedKey(witnesses);
        return new RowJob(new StructType().add("witness", DataTypes.BinaryType), PROOF, 1)
                .apply(witnesses, rows -> key.prove(rows, row -> Wtns.of(MemorySegment.ofArray(row.<byte[]>getAs(0)))));
    }

    /**
     * Computes each witness first.
     *
     * @param wasm the circuit's .wasm file, which every executor can read
     * @param requests rows with the text of an input.json in {@code input}
     */
    public Dataset<Row> fullProve(String wasm, Dataset<Row> requests) {
        StoredKey key = storedKey(requests);
        StoredFile file = StoredFile.single(contextOf(requests), wasm);
        return new RowJob(new StructType().add("input", DataTypes.StringType), PROOF, 1)
                .apply(
                        requests,
                        rows -> TaskDevice.current()
                                .withResident(
                                        List.of(Circuit.class, file),
                                        file.length(),
                                        () -> file.parse(
                                                key.access,
                                                bytes -> new Circuit(WitnessCalculator.of(bytes.toArray(JAVA_BYTE)))),
                                        circuit -> key.prove(
                                                rows, row -> circuit.calculator.calculate(row.getString(0)))));
    }

    private StoredKey storedKey(Dataset<Row> rows) {
        return new StoredKey(system, StoredFile.single(contextOf(rows), zkey), StoredFile.access(contextOf(rows)));
    }

    private static JavaSparkContext contextOf(Dataset<Row> rows) {
        return new JavaSparkContext(rows.sparkSession().sparkContext());
    }
}

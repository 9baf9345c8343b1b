package io.fieldforge.spark;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.circom.Wtns;
import io.fieldforge.compute.Engine;
import io.fieldforge.groth16.Proof;
import io.fieldforge.groth16.ProvingKey;
import io.fieldforge.groth16.Witness;
import io.fieldforge.plonk.PlonkProof;
import io.fieldforge.plonk.PlonkProvingKey;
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
 * Many proofs of one circom circuit, one to a row. Each executor loads the key once. Each method adds the texts of snarkjs's two files as
 * {@code proof} and {@code public}, and {@code error}, which is null unless the row's input is bad. Other columns pass through, and
 * nothing runs until the result is used.
 */
public final class SparkProver {
    private static final StructType PROOF =
            new StructType().add("proof", DataTypes.StringType).add("public", DataTypes.StringType);

    private final Loader loader;
    private final String zkey;

    private enum Loader {
        GROTH16,
        PLONK;

        Key load(Engine engine, MemorySegment zkey) {
            if (this == PLONK) {
                PlonkProvingKey key = PlonkProvingKey.load(engine, zkey);
                return new Key(key::close, witness -> {
                    PlonkProof proof = key.prove(witness);
                    return RowFactory.create(proof.toJson(), proof.publicInputsToJson());
                });
            }
            ProvingKey key = ProvingKey.loadWithoutSubgroupCheck(engine, zkey);
            return new Key(key::close, witness -> {
                Proof proof = key.prove(Witness.of(witness.bytes()));
                return RowFactory.create(proof.toJson(), proof.publicInputsToJson());
            });
        }
    }

    private record Key(Runnable free, Function<Wtns, Row> prove) implements AutoCloseable {
        @Override
        public void close() {
            free.run();
        }
    }

    /** The garbage collector frees it. */
    private record Circuit(WitnessCalculator calculator) implements AutoCloseable {
        @Override
        public void close() {}
    }

    /** The key, as a task finds it. */
    private record StoredKey(Loader loader, StoredFile file, Broadcast<SerializableConfiguration> access)
            implements Serializable {
        List<Row> prove(Function<RowJob.Work, List<Row>> rows, Function<Row, Wtns> witness) {
            TaskDevice device = TaskDevice.current();
            return device.withResident(
                    List.of(loader, file),
                    file.length(),
                    () -> file.parse(access, bytes -> loader.load(device.engine(), bytes)),
                    key -> rows.apply(
                            some -> some.stream().map(witness).map(key.prove).toList()));
        }
    }

    private SparkProver(Loader loader, String zkey) {
        this.loader = loader;
        this.zkey = zkey;
    }

    /**
     * Returns the prover of a Groth16 key, which is checked as by {@link ProvingKey#loadWithoutSubgroupCheck}.
     *
     * @param zkey a file that every executor can read
     */
    public static SparkProver groth16(String zkey) {
        return new SparkProver(Loader.GROTH16, zkey);
    }

    /**
     * Returns the prover of a PLONK key.
     *
     * @param zkey a file that every executor can read
     */
    public static SparkProver plonk(String zkey) {
        return new SparkProver(Loader.PLONK, zkey);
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
        return new StoredKey(loader, StoredFile.single(contextOf(rows), zkey), StoredFile.access(contextOf(rows)));
    }

    private static JavaSparkContext contextOf(Dataset<Row> rows) {
        return new JavaSparkContext(rows.sparkSession().sparkContext());
    }
}

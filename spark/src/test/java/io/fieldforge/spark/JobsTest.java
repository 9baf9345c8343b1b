package io.fieldforge.spark;

import static io.fieldforge.spark.Fixtures.JAVA;
import static io.fieldforge.spark.Fixtures.assertHolds;
import static io.fieldforge.spark.Fixtures.blocks;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.kzg.Setup;
import io.fieldforge.spark.internal.Block;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The API, in a local Spark that would try a task four times. */
class JobsTest {
    private static SparkSession spark;

    @BeforeAll
    static void start() {
        spark = SparkSession.builder()
                .config(Fixtures.configuration("local[2,4]"))
                .getOrCreate();
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    @ParameterizedTest
    @CsvSource({
        "bn254-fr, 2048, 1",
        "bls12-381-fr, 1024, 3",
        "babybear4, 1024, 1",
        "goldilocks, 16, 70",
        "bn254-fr, 1, 1",
        "bn254-fr, 2, 1"
    })
    void transformsEqualOneMachines(String name, int size, int count) {
        Field field = Catalogue.field(name);
        Domain domain = Domain.of(field, size).coset(field.random(new Random(1)));
        try (Scope scope = JAVA.scope()) {
            FieldVector values = scope.random(field, (long) size * count, 1);
            assertHolds(values.ntt(domain), SparkNtt.ntt(blocks(spark, values), domain, count));
            assertHolds(values.inverseNtt(domain), SparkNtt.inverseNtt(blocks(spark, values), domain, count));
        }
    }

    @ParameterizedTest
    @CsvSource({"bls12-381-g1, 301", "bn254-g2, 1", "own, 200", "pallas, 0"})
    void basesServeSeveralSums(String name, int count) {
        Curve known = Catalogue.curve(name.equals("own") ? "secp256k1" : name);
        Point other = known.generator().doubled();
        Curve curve =
                name.equals("own") ? Curve.of(known.a(), known.b(), other.x(), other.y(), known.scalarField()) : known;
        Encoding encoding = curve.compressedEncoding();
        try (Scope scope = JAVA.scope()) {
            FieldVector logarithms = scope.random(curve.scalarField(), count, 1);
            try (SparkBases bases = SparkBases.of(
                    curve, blocks(spark, scope.multiples(curve.generator(), logarithms), encoding), encoding, count)) {
                for (int seed = 2; seed < 4; seed++) {
                    FieldVector scalars = scope.random(curve.scalarField(), count, seed);
                    assertEquals(
                            curve.generator().mul(logarithms.innerProduct(scalars)), bases.msm(blocks(spark, scalars)));
                }
            }
        }
    }

    @Test
    void aBadTermEndsTheJobWithItsIndexAndNoRetry() throws Exception {
        AtomicInteger retries = new AtomicInteger();
        spark.sparkContext().addSparkListener(new SparkListener() {
            @Override
            public void onTaskStart(SparkListenerTaskStart start) {
                retries.addAndGet(start.taskInfo().attemptNumber());
            }
        });
        Domain domain = Domain.of(Bn254.FR, 1024);
        byte[] values = new byte[1024 * 32];
        Block all = new Block(0, values.clone());
        // Each case has one fault, since of several the task that fails first names its own.
        values[777 * 32] = -1;
        Map.of(
                        "at index 777: ", Fixtures.cut(values, 32),
                        "at index 1023: no block has", List.of(new Block(0, new byte[1023 * 32])),
                        "at index 9: two blocks have", List.of(all, new Block(9, new byte[32])),
                        "the block at offset 1024 has", List.of(all, new Block(1024, new byte[32])))
                .forEach((cause, blocks) -> {
                    String message = assertThrows(
                                    InvalidInputException.class,
                                    () -> SparkNtt.ntt(Fixtures.rows(spark, blocks), domain, 1))
                            .getMessage();
                    assertTrue(message.startsWith(cause), message);
                });
        spark.sparkContext().listenerBus().waitUntilEmpty();
        assertEquals(0, retries.get());
    }

    @Test
    void aMalformedBlobSpoilsNoOther() {
        byte[] outOfRange = Fixtures.blob(1);
        outOfRange[64] = -1;
        List<byte[]> blobs = Arrays.asList(Fixtures.blob(0), outOfRange, new byte[5], null, Fixtures.blob(4));
        SparkKzg kzg = SparkKzg.mainnet();
        Dataset<Row> cells = kzg.cells(kzg.commit(Fixtures.numbered(spark, "blob", blobs, 1)))
                .cache();
        List<Row> rows = kzg.verifyBlobs(kzg.verifyCells(cells).withColumnRenamed("valid", "validCells"))
                .collectAsList();
        assertEquals(
                List.of(false, true, true, true, false),
                rows.stream().map(row -> row.getAs("error") != null).toList());
        try (EthereumKzg plain = EthereumKzg.of(JAVA, Setup.mainnet(), 0)) {
            for (int id : new int[] {0, 4}) {
                Row row = rows.get(id);
                assertEquals(id, row.<Integer>getAs("id"));
                assertArrayEquals(plain.computeCellKzgProofs(blobs.get(id)), row.<byte[]>getAs("proofs"));
                assertTrue(row.<Boolean>getAs("valid") && row.<Boolean>getAs("validCells"));
            }
        }
        Dataset<Row> swapped = cells.withColumn("commitment", cells.col("proof"));
        assertFalse(kzg.verifyCells(swapped).first().<Boolean>getAs("valid"));
        assertFalse(kzg.verifyBlobs(swapped).first().<Boolean>getAs("valid"));
        assertThrows(InvalidInputException.class, () -> kzg.commit(cells.drop("blob")));
    }
}

package io.fieldforge.spark;

import static io.fieldforge.spark.Fixtures.JAVA;
import static io.fieldforge.spark.Fixtures.blocks;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.kzg.Setup;
import io.fieldforge.testing.Machine;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.deploy.master.Master;
import org.apache.spark.deploy.worker.Worker;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** A master and two workers on loopback, each a process, whose executors are killed. */
@EnabledIfEnvironmentVariable(named = "FIELDFORGE_TEST_CLUSTER", matches = ".+")
class ClusterTest {
    private final List<Process> daemons = new ArrayList<>();
    private final AtomicBoolean armed = new AtomicBoolean();
    private final AtomicInteger kills = new AtomicInteger();

    @TempDir
    Path home;

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void noRowIsLostOrDoubledWhenAnExecutorDies() throws Exception {
        try (SparkSession spark = startCluster();
                Scope scope = JAVA.scope();
                EthereumKzg kzg = EthereumKzg.of(JAVA, Setup.mainnet(), 0)) {
            spark.sparkContext().addSparkListener(new SparkListener() {
                @Override
                public void onTaskEnd(SparkListenerTaskEnd end) {
                    if (armed.getAndSet(false)) {
                        kill(end.taskInfo().executorId());
                    }
                }
            });

            List<byte[]> blobs =
                    LongStream.range(0, 12).mapToObj(Fixtures::blob).toList();
            armed.set(true);
            List<Row> rows = SparkKzg.mainnet()
                    .commit(Fixtures.numbered(spark, "blob", blobs, 6))
                    .collectAsList();
            assertArrayEquals(
                    kzg.blobToKzgCommitment(blobs).toArray(),
                    rows.stream().map(row -> row.getAs("commitment")).toArray());

            // The first two shuffles are done by now, so part of their output dies too.
            Domain domain = Domain.of(Bn254.FR, 1 << 11);
            FieldVector values = scope.random(Bn254.FR, domain.size(), 1);
            Dataset<Row> transformed = SparkNtt.ntt(blocks(spark, values), domain, 1);
            armed.set(true);
            Fixtures.assertHolds(values.ntt(domain), transformed);

            PointVector points = scope.multiples(Bn254.G1.generator(), values);
            try (SparkBases bases =
                    SparkBases.of(Bn254.G1, blocks(spark, points, Encoding.EVM), Encoding.EVM, values.length())) {
                assertEquals(points.msm(values), bases.msm(blocks(spark, values)));
                armed.set(true);
                assertEquals(points.msm(values.neg()), bases.msm(blocks(spark, values.neg())));
            }
            assertEquals(3, kills.get());
        } finally {
            daemons.forEach(
                    daemon -> Stream.concat(daemon.descendants().toList().stream(), Stream.of(daemon.toHandle()))
                            .toList()
                            .reversed()
                            .forEach(ProcessHandle::destroyForcibly));
        }
    }

    /** Only the processes that this test's workers started. */
    private void kill(String executor) {
        daemons.stream()
                .flatMap(Process::descendants)
                .filter(process -> process.info().commandLine().orElse("").contains("--executor-id " + executor + " "))
                .filter(ProcessHandle::destroyForcibly)
                .forEach(_ -> kills.incrementAndGet());
    }

    private SparkSession startCluster() throws IOException, InterruptedException {
        Path jars = Files.createDirectory(home.resolve("jars"));
        List<String> folders = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (entry.endsWith(".jar")) {
                Files.createSymbolicLink(jars.resolve(UUID.randomUUID() + ".jar"), Path.of(entry));
            } else if (!entry.isEmpty()) {
                folders.add(entry);
            }
        }
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String master = "spark://127.0.0.1:" + port;
        start("master", Master.class, "--port", String.valueOf(port), "--webui-port", "0");
        for (String worker : List.of("one", "two")) {
            start(
                    worker,
                    Worker.class,
                    "--cores",
                    "1",
                    "--memory",
                    "1g",
                    "--webui-port",
                    "0",
                    "--work-dir",
                    home.resolve(worker).toString(),
                    master);
        }
        while (!Files.readString(home.resolve("master.log")).contains("ALIVE")) {
            assertTrue(daemons.getFirst().isAlive(), Files.readString(home.resolve("master.log")));
            Thread.sleep(100);
        }
        return SparkSession.builder()
                .config(Fixtures.configuration(master)
                        .set("spark.executor.extraClassPath", String.join(File.pathSeparator, folders))
                        .set("spark.shuffle.io.maxRetries", "0"))
                .getOrCreate();
    }

    private void start(String name, Class<?> main, String... arguments) throws IOException {
        ProcessBuilder command = Machine.java(main, arguments)
                .redirectErrorStream(true)
                .redirectOutput(home.resolve(name + ".log").toFile());
        command.command().add(1, "-Dspark.master.rest.enabled=false");
        command.environment()
                .putAll(Map.of(
                        "SPARK_HOME",
                        home.toString(),
                        "SPARK_LOCAL_IP",
                        "127.0.0.1",
                        "SPARK_LOCAL_HOSTNAME",
                        "127.0.0.1",
                        "SPARK_LOCAL_DIRS",
                        home.toString(),
                        "SPARK_SCALA_VERSION",
                        "2.13",
                        "JAVA_HOME",
                        System.getProperty("java.home")));
        daemons.add(command.start());
    }
}

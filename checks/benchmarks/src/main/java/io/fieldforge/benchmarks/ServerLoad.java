package io.fieldforge.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.compute.Engine;
import io.fieldforge.groth16.Proof;
import io.fieldforge.groth16.ProvingKey;
import io.fieldforge.server.ProvingServer;
import io.fieldforge.server.ServerSettings;
import io.fieldforge.spi.Task;
import io.fieldforge.witness.WitnessCalculator;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.HttpURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Loads the proving server over loopback, beside the library's own calls on the same Groth16 circuit. The server verifies each of its proofs. */
public final class ServerLoad {
    private static final int QUEUE = 64;
    private static final int OVERLOAD = 10;
    private static final Duration PERIOD = Duration.ofSeconds(5);

    private final URL address;
    private final byte[] input;
    private final String expectedSignals;

    private ServerLoad(URL address, String input, Proof expected) {
        this.address = address;
        this.input = input.getBytes(UTF_8);
        expectedSignals = expected.publicInputsToJson().strip();
    }

    /** Takes a device, a folder as for serve, a circuit's name, an input's file, and perhaps the requests of the test of memory. */
    public static void main(String[] arguments) throws IOException {
        System.setProperty("http.maxConnections", Integer.toString(OVERLOAD * QUEUE));
        Path folder = Path.of(arguments[1]);
        String input = Files.readString(Path.of(arguments[3]));
        WitnessCalculator circuit = WitnessCalculator.load(folder.resolve(arguments[2] + ".wasm"));
        ServerSettings settings =
                new ServerSettings("127.0.0.1", 0, Optional.empty(), QUEUE, Duration.ofMinutes(1), false);
        try (Engine engine = Engine.open(arguments[0]);
                ProvingKey key = ProvingKey.load(engine, folder.resolve(arguments[2] + ".zkey"));
                ProvingServer server = ProvingServer.start(List.of(engine), folder, settings)) {
            ServerLoad load = new ServerLoad(
                    server.address()
                            .resolve("/circuits/" + arguments[2] + "/prove")
                            .toURL(),
                    input,
                    key.fullProve(circuit, input));
            int count =
                    (int) Math.max(QUEUE, PERIOD.toMillis() / load.compareLatency(() -> key.fullProve(circuit, input)));
            double rate = 0;
            for (String round : List.of("warming up", "warm")) {
                double library =
                        1e3 * count / millis(() -> key.fullProveAll(circuit, Collections.nCopies(count, input)));
                rate = 1e3 * count / millis(() -> load.prove(count));
                report("%s, proofs a second: %.1f by fullProveAll, %.1f served", round, library, rate);
            }
            load.overload(OVERLOAD * rate);
            for (int part = 1; part <= 4 && arguments.length > 4; part++) {
                load.prove(Integer.parseInt(arguments[4]) / 4);
                ManagementFactory.getMemoryMXBean().gc();
                report(
                        "after %d of 4 parts: %d KiB of heap, %d KiB on the device, %s",
                        part,
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 10,
                        engine.memoryInUse() >> 10,
                        Files.readAllLines(Path.of("/proc/self/status")).stream()
                                .filter(line -> line.startsWith("VmRSS"))
                                .findFirst()
                                .orElseThrow());
            }
        }
    }

    /** Returns the median of a served proof, from the second of two periods. */
    private double compareLatency(Runnable library) {
        List<Double> direct = new ArrayList<>();
        List<Double> served = new ArrayList<>();
        for (int period = 0; period < 2; period++) {
            direct.clear();
            served.clear();
            for (long end = System.nanoTime() + PERIOD.toNanos(); System.nanoTime() < end; ) {
                direct.add(millis(library));
                served.add(millis(() -> prove(1)));
            }
        }
        report("one proof, ms: %.2f by fullProve, %.2f served", median(direct), median(served));
        return median(served);
    }

    /** With as many clients as half of the queue, so none is refused. */
    private void prove(int count) {
        AtomicInteger left = new AtomicInteger(count);
        Supplier<Boolean> client = () -> {
            while (left.getAndDecrement() > 0) {
                if (!post()) {
                    throw new IllegalStateException("a request was refused");
                }
            }
            return true;
        };
        Stream.generate(() -> Task.startLong(client))
                .limit(Math.min(count, QUEUE / 2))
                .toList()
                .forEach(Task::get);
    }

    /** Requests come at a fixed rate, whatever has become of the earlier ones. */
    private void overload(double rate) {
        Queue<Double> refusals = new ConcurrentLinkedQueue<>();
        int count = (int) (rate * (double) PERIOD.toSeconds());
        long start = System.nanoTime();
        try (ExecutorService clients = Executors.newCachedThreadPool()) {
            List<CompletableFuture<Boolean>> replies = IntStream.range(0, count)
                    .mapToObj(i -> {
                        LockSupport.parkNanos(start + (long) (1e9 * i / rate) - System.nanoTime());
                        return CompletableFuture.supplyAsync(
                                () -> {
                                    long sent = System.nanoTime();
                                    return post() || !refusals.add((double) (System.nanoTime() - sent) / 1e6);
                                },
                                clients);
                    })
                    .toList();
            long proved = replies.stream().filter(CompletableFuture::join).count();
            report(
                    "at %.0f requests a second: %.1f proofs a second, and %d refusals in a median of %.2f ms",
                    rate,
                    1e9 * (double) proved / (double) (System.nanoTime() - start),
                    refusals.size(),
                    median(refusals));
        }
    }

    /** False if the server is busy. Any other reply but the right one is a failure. */
    private boolean post() {
        try {
            HttpURLConnection connection = (HttpURLConnection) address.openConnection();
            connection.setDoOutput(true);
            connection.getOutputStream().write(input);
            boolean isBusy = connection.getResponseCode() == HttpURLConnection.HTTP_UNAVAILABLE;
            try (InputStream reply = isBusy ? connection.getErrorStream() : connection.getInputStream()) {
                if (!new String(reply.readAllBytes(), UTF_8).contains(isBusy ? "error" : expectedSignals)) {
                    throw new IllegalStateException("a reply has other public signals");
                }
            }
            return !isBusy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static double millis(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (double) (System.nanoTime() - start) / 1e6;
    }

    private static double median(Collection<Double> values) {
        return values.stream().sorted().skip(values.size() / 2).findFirst().orElse(Double.NaN);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    private static void report(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}

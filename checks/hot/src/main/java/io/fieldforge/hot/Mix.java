package io.fieldforge.hot;

import io.fieldforge.checks.cases.Case;
import io.fieldforge.checks.cases.Workload;
import io.fieldforge.compute.Engine;
import io.fieldforge.internal.backend.cpu.ntt.Butterflies;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** One JVM of the stage: cases of all workloads in shuffled order, taken by some threads. */
public final class Mix {
    static final String PLANTED_ERROR = "fieldforge.hot.plantedError";

    private Mix() {}

    /** The arguments are the device, the threads, the seed, the number of cases, and the names of the workloads. */
    public static void main(String[] arguments) throws InterruptedException {
        int threads = Integer.parseInt(arguments[1]);
        Random random = new Random(Long.parseLong(arguments[2]));
        List<Case.MemoryKind> kinds = Case.MemoryKind.forSeed(Long.parseLong(arguments[2]));
        long count = Long.parseLong(arguments[3]);
        List<Workload> chosen =
                Stream.of(arguments).skip(4).map(Workloads::named).toList();
        int shares = chosen.stream().mapToInt(Workload::share).sum();
        Butterflies.assumeManyTransforms(random.nextBoolean());
        AtomicLong wrong = new AtomicLong();
        List<Runnable> cases = new ArrayList<>();
        try (Engine engine = Engine.open(arguments[0])) {
            for (Workload workload : chosen) {

                for (long i = 0; i < Math.ceilDiv(count * workload.share(), shares); i++) {
                    long seed = random.nextLong();
                    cases.add(() -> {
                        try (Case one = new Case(engine, kinds, seed)) {
                            if (Boolean.getBoolean(PLANTED_ERROR) && seed % 100 == 0) {
                                one.plantError();
                            }
                            workload.body().accept(one);
                        } catch (RuntimeException | Error e) {
                            if (wrong.getAndIncrement() == 0) {
                                System.out.println("in " + workload.name() + ", case " + seed);
                                e.printStackTrace(System.out);
                            }
                        }
                    });
                }
            }
            Collections.shuffle(cases, random);
            try (ExecutorService callers = Executors.newFixedThreadPool(threads)) {
                callers.invokeAll(cases.stream().map(Executors::callable).toList());
            }
        }
        System.out.println(cases.size() + " cases, " + wrong + " wrong");
        System.exit(wrong.get() == 0 ? 0 : 1);
    }
}

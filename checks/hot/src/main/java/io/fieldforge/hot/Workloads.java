package io.fieldforge.hot;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.checks.cases.Case;
import io.fieldforge.checks.cases.PointCases;
import io.fieldforge.checks.cases.Workload;
import io.fieldforge.compute.Engine;
import io.fieldforge.internal.backend.ForcedPlan;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import supranational.blst.P1;
import supranational.blst.P2;

/** What the hot stage runs: the catalogue's workloads, with blst's word on points, and those that need c-kzg, circom's compiler or the formats. */
final class Workloads {
    private static final List<Workload> ALL = Stream.concat(
                    Workload.all(
                            new PointCases(
                                    Bls12381.G1,
                                    Encoding.ZCASH,
                                    log -> P1.generator().mult(log).compress()),
                            new PointCases(
                                    Bls12381.G2,
                                    Encoding.ZCASH,
                                    log -> P2.generator().mult(log).compress()))
                            .stream(),
                    Stream.of(
                            new Workload("wide-windows", 1, Workloads::msmInWideWindows),
                            new Workload("witnesses", 20, sharing(_ -> new WitnessCases()::next)),
                            new Workload("signatures", 2, SignatureCases::againstBlst),
                            new Workload("text", 5, TextCases::readAndPrint),
                            new Workload("blobs", 1, sharing(engine -> new BlobCases(engine)::next))))
            .toList();

    private Workloads() {}

    static List<String> names() {
        return ALL.stream().map(Workload::name).toList();
    }

    static Workload named(String name) {
        return ALL.stream()
                .filter(workload -> workload.name().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("no workload is named " + name + "; the names are " + names()));
    }

    /** The first case makes what all have in common. */
    private static Consumer<Case> sharing(Function<Engine, Consumer<Case>> prepare) {
        Map<Engine, Consumer<Case>> prepared = new ConcurrentHashMap<>();
        return one -> prepared.computeIfAbsent(one.scope().engine(), prepare).accept(one);
    }

    /** A short MSM, with the many buckets of a long one. */
    private static void msmInWideWindows(Case one) {
        ForcedPlan.NONE.withWindowBits(14).run(() -> {
            named("msm").body().accept(one);
            return one;
        });
    }
}

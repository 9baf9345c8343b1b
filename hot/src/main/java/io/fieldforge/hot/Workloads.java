package io.fieldforge.hot;

import io.fieldforge.compute.Engine;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** What the hot stage runs. A new path of the host joins it with one line here. */
final class Workloads {
    private static final List<Workload> ALL = List.of(
            new Workload("elements", 380, _ -> FieldCases::elements),
            new Workload("vectors", 250, _ -> FieldCases::vectors),
            new Workload("moves", 100, _ -> FieldCases::moves),
            new Workload("ntt", 60, _ -> FieldCases::ntt),
            new Workload("matrices", 4, _ -> FieldCases::matrices),
            new Workload("polynomials", 20, _ -> FieldCases::polynomials),
            new Workload("sumcheck", 20, _ -> FieldCases::sumcheck),
            new Workload("expressions", 30, _ -> ExpressionCases::expressions),
            new Workload("lookups", 30, _ -> ExpressionCases::lookups),
            new Workload("permutations", 30, _ -> new HashCases()::permutations),
            new Workload("trees", 10, _ -> new HashCases()::trees),
            new Workload("stark", 3, _ -> new HashCases()::proofs),
            new Workload("points", 100, _ -> new PointCases()::points),
            new Workload("point-vectors", 50, _ -> new PointCases()::vectors),
            new Workload("msm", 15, _ -> new PointCases()::msm),
            new Workload("point-fft", 3, _ -> new PointCases()::fft),
            new Workload("convolution", 2, _ -> new PointCases()::convolution),
            new Workload("pairing", 1, _ -> new PointCases()::pairing),
            new Workload("witnesses", 20, _ -> new WitnessCases()::next),
            new Workload("circom", 1, _ -> CircomCases::proofs),
            new Workload("blobs", 1, engine -> new BlobCases(engine)::next));

    /**
     * One kind of case.
     *
     * @param share how often it comes, against the others; slow kinds have small shares
     * @param prepare makes what its cases have in common, and returns the code of one case, which any thread may run
     */
    record Workload(String name, int share, Function<Engine, Consumer<Case>> prepare) {}

    private Workloads() {}

    static List<String> names() {
        return ALL.stream().map(Workload::name).toList();
    }

    static Workload named(String name) {
        return ALL.stream()
                .filter(workload -> workload.name.equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("no workload is named " + name + "; the names are " + names()));
    }
}

package io.fieldforge.checks.bench;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Scope;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The kinds of benchmark, and the standard sizes. */
public final class Benchmarks {
    private static final Map<String, Kind> KINDS = Map.ofEntries(
            Map.entry("field-mul", new Kind(FieldWorkloads::dependentProducts, "")),
            Map.entry("vector-mul", new Kind(FieldWorkloads::product, "")),
            Map.entry("vector-inverse", new Kind(FieldWorkloads::inverse, "")),
            Map.entry("prefix-products", new Kind(FieldWorkloads::prefixProducts, "")),
            Map.entry("histogram", new Kind(FieldWorkloads::histogram, "|skewed")),
            Map.entry("upload-ints", new Kind(FieldWorkloads::uploadOfInts, "")),
            Map.entry("download", new Kind(FieldWorkloads::download, "")),
            Map.entry("ntt", new Kind(FieldWorkloads::ntt, "")),
            Map.entry("poly-mul", new Kind(FieldWorkloads::polynomialProduct, "")),
            Map.entry("sumcheck", new Kind(FieldWorkloads::sumcheck, "")),
            Map.entry("expression", new Kind(QuotientWorkload::of, "")),
            Map.entry("msm", new Kind(PointWorkloads::msm, "|skewed|host|precomputed|tables")),
            Map.entry("ec-fft", new Kind(PointWorkloads::fft, "")),
            Map.entry("fk20", new Kind(PointWorkloads::fk20, "\\d{1,7}")),
            Map.entry("pairing", new Kind(PairingWorkloads::product, "")),
            Map.entry("bls-verify", new Kind(PairingWorkloads::signatures, "")),
            Map.entry("kzg", new Kind(BlobWorkloads::of, "|threads")),
            Map.entry("poseidon2", new Kind(StarkWorkloads::permutations, "")),
            Map.entry("lde", new Kind(StarkWorkloads::extension, "")),
            Map.entry("merkle", new Kind(StarkWorkloads::merkle, "")),
            Map.entry("stark", new Kind(StarkWorkloads::proof, "")),
            Map.entry("machine", new Kind(StarkWorkloads::machine, "")),
            Map.entry("tables", new Kind(StarkWorkloads::tables, "")),
            Map.entry("hyrax-commit", new Kind(TensorWorkloads::commitment, "")),
            Map.entry("hyrax-open", new Kind(TensorWorkloads::opening, "")),
            Map.entry("matmul", new Kind(TensorWorkloads::product, "")),
            Map.entry("matmul-proof", new Kind(TensorWorkloads::productProof, "")),
            Map.entry("lookup", new Kind(TensorWorkloads::lookup, "")),
            Map.entry("plonk", new Kind(PlonkWorkload::of, "")),
            Map.entry("groth16", new Kind(Groth16Workload::of, "")));

    private static final String ON_A_GPU = """
            field-mul/381/2^30 vector-mul/bls12-381/2^24 vector-inverse/bls12-381/2^24
            ntt/bls12-381/2^20 ntt/bls12-381/2^24 ntt/bls12-381/1024x2^12 ntt/goldilocks/2^24 ntt/babybear/2^24
            msm/bls12-381-g1/2^16 msm/bls12-381-g1/2^20 msm/bls12-381-g1/2^22 msm/bls12-381-g1/2^24
            msm/bls12-381-g1/2^22/skewed msm/bls12-381-g1/2^24/host msm/bls12-381-g1/2^20/precomputed
            msm/bls12-381-g1/128x2^12/precomputed msm/bn254-g1/2^22 msm/bls12-381-g2/2^20
            ec-fft/bls12-381-g1/512x512 ec-fft/bls12-381-g1/2^16 fk20/bls12-381/512x4096/16
            kzg/cells/1 kzg/cells/6 kzg/cells/21 kzg/cells/72 kzg/cells/256 kzg/recover/64-threads
            kzg/verify-cells/1x128 kzg/verify-cells/21x1 kzg/verify-cells/72x128
            poly-mul/bls12-381/2^22 sumcheck/bls12-381/2^24 expression/bn254/2^22  groth16/bn254/2^20 plonk/bn254/2^20
            lde/babybear/128x2^21 merkle/babybear/64x2^22 stark/babybear/64x2^20 machine/babybear/32x2^20
            msm/bls12-381-g1/2^24/tables msm/bls12-377-g1/2^24/tables msm/bn254-g1/2^24/tables
            vector-inverse/bls12-381/2^22 prefix-products/koalabear/2^24 prefix-products/bn254/2^24 histogram/bn254/2^24/skewed
            upload-ints/bn254/2^24 download/bn254/2^24 sumcheck/bn254/2^12 ntt/koalabear4/2^24
            pairing/bls12-381/2^16 bls-verify/bls12-381/2^16 bls-verify/bls12-381/512
            hyrax-commit/bls12-381/4096x4096 hyrax-open/bls12-381/4096x4096 matmul/bls12-381/2048x4096
            matmul-proof/bls12-381/2048x4096 lookup/bls12-381/2^23""";

    private static final String ON_A_CPU = """
            vector-mul/bls12-381/2^18 vector-inverse/bls12-381/2^18 ntt/bls12-381/2^16 ntt/goldilocks/2^18
            msm/bls12-381-g1/2^14 msm/bn254-g1/2^14 ec-fft/bls12-381-g1/2^8 fk20/bls12-381/1x256/16
            kzg/cells/1 kzg/recover/2-threads kzg/verify-cells/1x128 poly-mul/bls12-381/2^14 sumcheck/bls12-381/2^16
            expression/bn254/2^14 groth16/bn254/2^12 plonk/bn254/2^12
            lde/babybear/16x2^16 merkle/babybear/16x2^16 stark/babybear/16x2^14 machine/babybear/16x2^14
            pairing/bls12-381/2^8 bls-verify/bls12-381/2^8
            hyrax-commit/bls12-381/256x512 hyrax-open/bls12-381/256x512 matmul/bls12-381/256x512
            matmul-proof/bls12-381/256x512 lookup/bls12-381/2^16""";

    private record Kind(BiFunction<Scope, BenchmarkName, Workload<?>> prepare, String variants) {}

    private Benchmarks() {}

    /** Each word is a whole name, or the start of standard ones. No words means every standard one. */
    public static List<BenchmarkName> select(List<String> words, Device device) {
        List<String> standard = List.of((device.isGpu() ? ON_A_GPU : ON_A_CPU).split("\\s+"));
        return (words.isEmpty() ? List.of("") : words)
                .stream()
                        .flatMap(word -> {
                            List<BenchmarkName> found = (BenchmarkName.parse(word)
                                                    .isPresent()
                                            ? Stream.of(word)
                                            : standard.stream().filter(name -> name.startsWith(word)))
                                    .flatMap(name -> BenchmarkName.parse(name).stream())
                                    .filter(name -> KINDS.containsKey(name.kind())
                                            && name.variant().matches(kindOf(name).variants))
                                    .toList();
                            if (found.isEmpty()) {
                                throw new InvalidInputException("'" + word
                                        + "' is not a benchmark; change the subject or size of one of these: "
                                        + String.join(", ", standard));
                            }
                            return found.stream();
                        })
                        .toList();
    }

    static Workload<?> prepare(Scope scope, BenchmarkName name) {
        return kindOf(name).prepare.apply(scope, name);
    }

    private static Kind kindOf(BenchmarkName name) {
        return Objects.requireNonNull(KINDS.get(name.kind()));
    }
}

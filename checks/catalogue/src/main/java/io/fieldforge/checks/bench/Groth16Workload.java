package io.fieldforge.checks.bench;

import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.Wtns;
import io.fieldforge.compute.Scope;
import io.fieldforge.groth16.Proof;
import io.fieldforge.groth16.ProvingKey;
import io.fieldforge.groth16.synthetic.SquaringChain;
import java.lang.foreign.MemorySegment;

/** From a witness's bytes to a proof, with the key loaded. The size is that of the domain, which the circuit fills. */
final class Groth16Workload {
    private static final long MAX_SIZE = 1 << 21;

    private Groth16Workload() {}

    static Workload<Proof> of(Scope scope, BenchmarkName name) {
        if (name.total() < 4 || name.total() > MAX_SIZE) {
            throw new InvalidInputException(name.text() + ": the size is from 4 to 2^21");
        }
        SquaringChain chain;
        try (Scope brief = scope.engine().scope()) {
            chain = SquaringChain.of(brief, name.pairing(), (int) name.total() - 2, 1);
        }
        ProvingKey key = ProvingKey.loadWithoutSubgroupCheck(scope.engine(), MemorySegment.ofArray(chain.zkey()));
        return new Workload<>(
                () -> key.proveUnverified(Wtns.of(MemorySegment.ofArray(chain.wtns()))), key.verifyingKey()::verify);
    }
}

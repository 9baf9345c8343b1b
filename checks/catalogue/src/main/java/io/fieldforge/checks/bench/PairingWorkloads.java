package io.fieldforge.checks.bench;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.checks.cases.PairingCases;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.ethereum.Bls;
import io.fieldforge.ethereum.SignedMessage;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;

/** Benchmarks of pairings, on known multiples of the generators. */
final class PairingWorkloads {
    private PairingWorkloads() {}

    static Workload<Pairing.Value> product(Scope scope, BenchmarkName name) {
        Pairing pairing = name.pairing();
        FieldVector left = scope.random(pairing.scalarField(), name.total(), 1);
        FieldVector right = scope.random(pairing.scalarField(), name.total(), 2);
        PointVector first = scope.multiples(pairing.g1().generator(), left);
        PointVector second = scope.multiples(pairing.g2().generator(), right);
        Pairing.Value expected = pairing.apply(
                        pairing.g1().generator(), pairing.g2().generator())
                .pow(left.mul(right).sum());
        return new Workload<>(() -> first.pairWith(second), expected::equals);
    }

    /** The keys are checked already, and the signatures are bytes. The same batch must fail with its signatures negated. */
    static Workload<Boolean> signatures(Scope scope, BenchmarkName name) {
        if (name.pairing() != Bls12381.PAIRING) {
            throw new InvalidInputException(name.text() + ": this runs on bls12-381");
        }
        int count = Math.toIntExact(name.total());
        List<byte[]> messages = PairingCases.messages(new Random(1), count, count);
        FieldVector secrets = scope.random(Bls12381.FR, count, 1);
        List<SignedMessage> valid = PairingCases.signed(secrets, messages, UnaryOperator.identity());
        boolean refusesOthers =
                !Bls.verifyAll(scope.engine(), PairingCases.signed(secrets, messages, PointVector::neg));
        return new Workload<>(() -> Bls.verifyAll(scope.engine(), valid), holds -> holds && refusesOthers);
    }
}

package io.fieldforge.groth16;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Pairing;
import java.math.BigInteger;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The curves of snarkjs. */
enum KnownCurve {
    BN254("bn128", () -> Bn254.PAIRING),
    BLS12_381("bls12381", () -> Bls12381.PAIRING);

    final String jsonName;

    @SuppressWarnings("ImmutableEnumChecker") // It only defers loading the constants.
    private final Supplier<Pairing> pairing;

    KnownCurve(String jsonName, Supplier<Pairing> pairing) {
        this.jsonName = jsonName;
        this.pairing = pairing;
    }

    Pairing pairing() {
        return pairing.get();
    }

    static KnownCurve withOrder(BigInteger order) {
        return Stream.of(values())
                .filter(curve -> curve.pairing().scalarField().modulus().equals(order))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "the field is not the scalar field of BN254 or BLS12-381: its modulus is " + order));
    }

    static KnownCurve named(String name) {
        return switch (name.toLowerCase(Locale.ROOT).replaceAll("[-_]", "")) {
            case "bn128", "bn254", "altbn128" -> BN254;
            case "bls12381" -> BLS12_381;
            default -> throw new InvalidInputException("curve must be bn128 or bls12381");
        };
    }
}

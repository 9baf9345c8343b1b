package io.fieldforge.circom.format;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.PrimeField;
import java.math.BigInteger;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The curves of snarkjs. */
public enum KnownCurve {
    BN254("bn128", () -> Bn254.PAIRING),
    BLS12_381("bls12381", () -> Bls12381.PAIRING);

    /** snarkjs takes its roots of unity from this on both curves. */
    private static final int ROOT_GENERATOR = 5;

    private final String jsonName;

    @SuppressWarnings("ImmutableEnumChecker") // It only defers loading the constants.
    private final Supplier<Pairing> pairing;

    KnownCurve(String jsonName, Supplier<Pairing> pairing) {
        this.jsonName = jsonName;
        this.pairing = pairing;
    }

    public Pairing pairing() {
        return pairing.get();
    }

    public String jsonName() {
        return jsonName;
    }

    /** The subgroup of the scalars with snarkjs's root. */
    public Domain domain(long size) {
        PrimeField field = pairing().scalarField();
        return Domain.of(field.withGenerator(field.element(ROOT_GENERATOR)), size);
    }

    public static KnownCurve of(Pairing pairing) {
        return withOrder(pairing.scalarField().modulus());
    }

    public static KnownCurve withBase(BigInteger modulus) {
        return Stream.of(values())
                .filter(curve ->
                        curve.pairing().g1().baseField().primeField().modulus().equals(modulus))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "the curve is neither BN254 nor BLS12-381: its modulus is " + modulus));
    }

    /** A circuit may be over any prime, though only those of the curves can be proved. */
    public static PrimeField field(BigInteger modulus) {
        return Stream.of(values())
                .map(curve -> curve.pairing().scalarField())
                .filter(field -> field.modulus().equals(modulus))
                .findFirst()
                .orElseGet(() -> PrimeField.of(modulus));
    }

    public static KnownCurve withOrder(BigInteger order) {
        return Stream.of(values())
                .filter(curve -> curve.pairing().scalarField().modulus().equals(order))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "the field is not the scalar field of BN254 or BLS12-381: its modulus is " + order));
    }

    public static KnownCurve named(String name) {
        return switch (name.toLowerCase(Locale.ROOT).replaceAll("[-_]", "")) {
            case "bn128", "bn254", "altbn128" -> BN254;
            case "bls12381" -> BLS12_381;
            default -> throw new InvalidInputException("curve must be bn128 or bls12381");
        };
    }
}

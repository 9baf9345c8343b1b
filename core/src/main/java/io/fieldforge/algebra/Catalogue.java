package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The well-known fields and curves, by name. A family's constants load only when one of them is asked for. */
public final class Catalogue {
    private static final Map<String, Supplier<Field>> FIELDS = new TreeMap<>();

    /** They are listed apart, since a program may expect each of {@link #fieldNames} to be prime or quadratic. */
    private static final Map<String, Supplier<Field>> BINOMIAL_FIELDS = new TreeMap<>();

    private static final Map<String, Supplier<Curve>> CURVES = new TreeMap<>();

    static {
        FIELDS.put("bls12-381-fr", () -> Bls12381.FR);
        FIELDS.put("bls12-381-fp", () -> Bls12381.FP);
        FIELDS.put("bls12-381-fp2", () -> Bls12381.FP2);
        FIELDS.put("bn254-fr", () -> Bn254.FR);
        FIELDS.put("bn254-fp", () -> Bn254.FP);
        FIELDS.put("bn254-fp2", () -> Bn254.FP2);
        FIELDS.put("bls12-377-fr", () -> Bls12377.FR);
        FIELDS.put("bls12-377-fp", () -> Bls12377.FP);
        FIELDS.put("bls12-377-fp2", () -> Bls12377.FP2);
        FIELDS.put("pasta-fp", () -> Pasta.FP);
        FIELDS.put("pasta-fq", () -> Pasta.FQ);
        FIELDS.put("secp256k1-fr", () -> Secp256k1.FR);
        FIELDS.put("secp256k1-fp", () -> Secp256k1.FP);
        FIELDS.put("p256-fr", () -> P256.FR);
        FIELDS.put("p256-fp", () -> P256.FP);
        FIELDS.put("goldilocks", () -> SmallFields.GOLDILOCKS);
        FIELDS.put("babybear", () -> SmallFields.BABY_BEAR);
        FIELDS.put("koalabear", () -> SmallFields.KOALA_BEAR);
        FIELDS.put("mersenne31", () -> SmallFields.MERSENNE_31);
        FIELDS.put("goldilocks2", () -> SmallFields.GOLDILOCKS_2);
        BINOMIAL_FIELDS.put("babybear4", () -> SmallFields.BABY_BEAR_4);
        BINOMIAL_FIELDS.put("koalabear4", () -> SmallFields.KOALA_BEAR_4);

        CURVES.put("bls12-381-g1", () -> Bls12381.G1);
        CURVES.put("bls12-381-g2", () -> Bls12381.G2);
        CURVES.put("bn254-g1", () -> Bn254.G1);
        CURVES.put("bn254-g2", () -> Bn254.G2);
        CURVES.put("bls12-377-g1", () -> Bls12377.G1);
        CURVES.put("bls12-377-g2", () -> Bls12377.G2);
        CURVES.put("grumpkin", () -> Grumpkin.CURVE);
        CURVES.put("pallas", () -> Pasta.PALLAS);
        CURVES.put("vesta", () -> Pasta.VESTA);
        CURVES.put("secp256k1", () -> Secp256k1.CURVE);
        CURVES.put("p256", () -> P256.CURVE);
    }

    private Catalogue() {}

    /** Returns the names of the prime fields and their quadratic extensions, sorted. */
    public static List<String> fieldNames() {
        return List.copyOf(FIELDS.keySet());
    }

    /** Returns the names of the extensions of higher degree, sorted. */
    public static List<String> binomialFieldNames() {
        return List.copyOf(BINOMIAL_FIELDS.keySet());
    }

    /** Returns the names of all curves, sorted. */
    public static List<String> curveNames() {
        return List.copyOf(CURVES.keySet());
    }

    /**
     * Returns the field of that name, or the scalar or base field of a curve, as "pallas-fr" or "pallas-fp".
     *
     * @param name a name from the catalogue's list, in lower case
     * @throws InvalidInputException if there is none
     */
    public static Field field(String name) {
        return switch (name) {
            case "pallas-fp", "vesta-fr" -> Pasta.FP;
            case "pallas-fr", "vesta-fp" -> Pasta.FQ;
            case "grumpkin-fp" -> Bn254.FR;
            case "grumpkin-fr" -> Bn254.FP;
            default -> {
                Map<String, Supplier<Field>> all = new TreeMap<>(FIELDS);
                all.putAll(BINOMIAL_FIELDS);
                yield find(all, "field", name);
            }
        };
    }

    /**
     * Returns the curve of that name.
     *
     * @param name a name from the catalogue's list, in lower case
     * @throws InvalidInputException if there is none
     */
    public static Curve curve(String name) {
        return find(CURVES, "curve", name);
    }

    private static <T> T find(Map<String, Supplier<T>> entries, String kind, String name) {
        Supplier<T> entry = entries.get(name);
        if (entry == null) {
            throw new InvalidInputException(
                    "no " + kind + " is named '" + name + "'; the names are " + String.join(", ", entries.keySet()));
        }
        return entry.get();
    }
}

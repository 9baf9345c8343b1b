package io.fieldforge.internal.compiler.target.kernel;

import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.arithmetic.digest.ByteFunction;
import io.fieldforge.internal.arithmetic.digest.Keccak;
import io.fieldforge.internal.compiler.ir.formula.Rounds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What fills the holes of the hashes' kernels. */
public final class HashSource {
    private HashSource() {}

    /** Whether the rounds over this field call the functions of signed_words.cl. */
    public static boolean takesSignedWords(PrimeField field) {
        return field.bits() < Integer.SIZE;
    }

    /** For sponge.cl: a loop for each phase, which reads its constants from one table. */
    public static Map<String, String> of(PrimeField field, Rounds rounds) {
        FormulaPrinter usual = FormulaPrinter.over("FIELD");
        FormulaPrinter printer = takesSignedWords(field)
                ? usual.withSignedProducts()
                : field.bits() <= Long.SIZE ? usual : usual.withCalledProducts();
        List<String> constants = new ArrayList<>();
        StringBuilder loops = new StringBuilder();
        for (Rounds.Phase phase : rounds.phases()) {
            int each = phase.round().inputs() - rounds.width();
            List<String> state = IntStream.range(0, rounds.width())
                    .mapToObj(i -> "state[" + i + "]")
                    .toList();
            List<String> inputs = new ArrayList<>(state);
            IntStream.range(0, each)
                    .forEach(i -> inputs.add("ROUND_CONSTANTS[" + (constants.size() + i) + " + " + each + " * turn]"));
            loops.append("NO_UNROLL for (int turn = 0; turn < "
                            + phase.constants().size() + "; turn++) {\n  ")
                    .append(printer.print(
                            phase.round(),
                            inputs,
                            state.stream().map(element -> element + " = %s;").toList()))
                    .append("\n  }\n  ");
            phase.constants().stream()
                    .flatMap(List::stream)
                    .forEach(value -> constants.add(Literals.element("FIELD", field.reduce(value))));
        }
        return Map.of("constants", String.join(",\n  ", constants), "phases", loops.toString());
    }

    public static Map<String, String> of(ByteFunction function) {
        return switch (function) {
            case KECCAK_256 ->
                Map.of(
                        "rateWords", String.valueOf(Keccak.RATE_BYTES / Integer.BYTES),
                        "constants", Literals.array(Keccak.roundConstants(), Long.SIZE),
                        "moves",
                                Keccak.moves().stream()
                                        .map(move -> "moved[" + move.to() + "] = rotated_left(state[" + move.from()
                                                + "], " + move.bits() + ");")
                                        .collect(Collectors.joining("\n    ")));
            case SHA_256 ->
                Map.of(
                        "start", Literals.array(ByteFunction.fractionsOfRoots(8, 2), Integer.SIZE),
                        "constants", Literals.array(ByteFunction.fractionsOfRoots(64, 3), Integer.SIZE));
        };
    }
}

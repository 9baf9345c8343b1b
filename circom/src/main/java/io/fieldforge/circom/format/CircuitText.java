package io.fieldforge.circom.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.R1cs;
import io.fieldforge.compute.FieldVector;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Circuits and witnesses as text, for people and for other tools. */
public final class CircuitText {
    private static final Pattern SYMBOL = Pattern.compile("\\d+,(-?\\d{1,9}),\\d+,(.+)");

    private CircuitText() {}

    /** With snarkjs's words. */
    public static String info(R1cs circuit) {
        PrimeField field = circuit.field();
        R1cs.Signals signals = circuit.signals();
        return """
                %s
                # of Wires: %s
                # of Constraints: %s
                # of Private Inputs: %s
                # of Public Inputs: %s
                # of Labels: %s
                # of Outputs: %s
                """.formatted(
                field.equals(Bn254.FR)
                        ? "Curve: bn-128"
                        : field.equals(Bls12381.FR) ? "Curve: bls12-381" : "Unknown Curve. Prime: " + field.modulus(),
                circuit.wires(),
                circuit.constraints(),
                signals.privateInputs(),
                signals.publicInputs(),
                signals.labels(),
                signals.outputs());
    }

    /** Each wire's names, from the lines of a .sym file, which are a label, a wire or −1, a component and a name. */
    public static Map<Integer, String> names(Stream<String> symbols, R1cs circuit) {
        Map<Integer, String> names = new HashMap<>();
        Iterator<String> lines = symbols.map(String::strip).iterator();
        for (int number = 1; lines.hasNext(); number++) {
            String line = lines.next();
            Matcher symbol = SYMBOL.matcher(line);
            if (symbol.matches() && Integer.parseInt(symbol.group(1)) < circuit.wires()) {
                names.merge(
                        Integer.parseInt(symbol.group(1)), symbol.group(2), (first, second) -> first + "|" + second);
            } else if (!line.isEmpty()) {
                throw new InvalidInputException(
                        "line " + number
                                + ": expected a label, one of this circuit's wires, a component and a name, as circom's --sym writes them");
            }
        }
        return names;
    }

    /** A line for each constraint. A coefficient in the upper half of the field is shown as a negative number. */
    public static void print(R1cs circuit, Map<Integer, String> names, OutputStream out) throws IOException {
        for (int k = 0; k < circuit.constraints(); k++) {
            Object[] sums = IntStream.range(3 * k, 3 * k + 3)
                    .mapToObj(sum -> terms(circuit.sum(sum), names))
                    .toArray();
            out.write("[ %s ] * [ %s ] - [ %s ] = 0\n".formatted(sums).getBytes(UTF_8));
        }
    }

    /** The members are those of snarkjs's export. */
    public static void writeJson(R1cs circuit, OutputStream out) throws IOException {
        long[] labels = circuit.labels();
        try (JsonGenerator json = generator(out)) {
            json.writeStartObject();
            json.writeNumberField("n8", circuit.field().byteLength(Encoding.LITTLE_ENDIAN));
            json.writeStringField("prime", circuit.field().modulus().toString());
            json.writeNumberField("nVars", circuit.wires());
            json.writeNumberField("nOutputs", circuit.signals().outputs());
            json.writeNumberField("nPubInputs", circuit.signals().publicInputs());
            json.writeNumberField("nPrvInputs", circuit.signals().privateInputs());
            json.writeNumberField("nLabels", circuit.signals().labels());
            json.writeNumberField("nConstraints", circuit.constraints());
            json.writeBooleanField("useCustomGates", false);
            json.writeArrayFieldStart("constraints");
            for (int k = 0; k < circuit.constraints(); k++) {
                json.writeStartArray();
                for (int sum = 3 * k; sum < 3 * k + 3; sum++) {
                    json.writeStartObject();
                    for (Map.Entry<Integer, FieldElement> term :
                            circuit.sum(sum).entrySet()) {
                        json.writeStringField(
                                term.getKey().toString(),
                                term.getValue().toBigInteger().toString());
                    }
                    json.writeEndObject();
                }
                json.writeEndArray();
            }
            json.writeEndArray();
            json.writeFieldName("map");
            json.writeArray(labels, 0, labels.length);
            for (String none : List.of("customGates", "customGatesUses")) {
                json.writeArrayFieldStart(none);
                json.writeEndArray();
            }
            json.writeEndObject();
        }
    }

    /** An array of decimal strings. */
    public static void writeJson(FieldVector wires, OutputStream out) throws IOException {
        try (JsonGenerator json = generator(out)) {
            json.writeStartArray();
            for (FieldVector piece : SectionWriter.pieces(wires)) {
                for (FieldElement value : piece.toList()) {
                    json.writeString(value.toBigInteger().toString());
                }
            }
            json.writeEndArray();
        }
    }

    private static String terms(SortedMap<Integer, FieldElement> sum, Map<Integer, String> names) {
        StringJoiner text = new StringJoiner(" ");
        sum.forEach((wire, coefficient) -> {
            BigInteger size = coefficient.toBigInteger().min(coefficient.neg().toBigInteger());
            String sign = !size.equals(coefficient.toBigInteger()) ? "-" : text.length() > 0 ? "+" : "";
            text.add(sign
                    + (wire != 0 && size.equals(BigInteger.ONE) ? "" : size)
                    + (wire == 0 ? "" : names.getOrDefault(wire, "wire[" + wire + "]")));
        });
        return text.toString();
    }

    /** It indents as snarkjs does, and leaves the stream open. */
    private static JsonGenerator generator(OutputStream out) throws IOException {
        DefaultIndenter indenter = new DefaultIndenter(" ", "\n");
        return new JsonFactory()
                .createGenerator(out)
                .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT)
                .setPrettyPrinter(new DefaultPrettyPrinter(Separators.createDefaultInstance()
                                .withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                        .withObjectIndenter(indenter)
                        .withArrayIndenter(indenter));
    }
}

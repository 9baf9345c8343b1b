package io.fieldforge.witness.rehearsal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.spi.Watch;
import io.fieldforge.witness.evaluation.RegionRunner;
import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Op;
import io.fieldforge.witness.graph.Operators;
import io.fieldforge.witness.graph.Values;
import io.fieldforge.witness.lifting.Ints;
import io.fieldforge.witness.lifting.LiftedModule;
import io.fieldforge.witness.tape.ArrayReader;
import io.fieldforge.witness.tape.ArrayWriter;
import io.fieldforge.witness.tape.Tape;
import io.fieldforge.witness.tape.TapeBuilder;
import io.fieldforge.witness.tape.TapeMachine;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Small stand-ins for a circuit, on which the command's start-up cache learns the code that witnesses need. A real one cannot come with
 * us, since every module of circom's contains its library, which is under the GPL.
 */
public final class Samples {
    private static final int VALUE_ADDRESS = 16;
    private static final int I32 = 0x7f;
    private static final int I32_CONST = 0x41;
    private static final int END = 0x0b;

    /** An export that ignores its parameters, and returns a number under 64. */
    private record Export(String name, int parameters, int result) {}

    private static final List<Export> EXPORTS = List.of(
            new Export("getFieldNumLen32", 0, 8),
            new Export("getSharedRWMemoryStart", 0, VALUE_ADDRESS),
            new Export("getRawPrime", 0, 0),
            new Export("getInputSize", 0, 0),
            new Export("init", 1, 0),
            new Export("setInputSignal", 3, 0),
            new Export("getWitnessSize", 0, 1),
            new Export("getWitness", 1, 0));

    private Samples() {}

    /** A module with circom's interface, no inputs and one wire, whose value means nothing. */
    public static byte[] wasm() {
        byte[] modulus = SectionWriter.modulus(Bn254.FR);
        return SectionWriter.join(
                bytes(0, 'a', 's', 'm', 1, 0, 0, 0),
                perExport(
                        1,
                        export -> SectionWriter.join(
                                bytes(0x60),
                                sized(bytes(IntStream.generate(() -> I32)
                                        .limit(export.parameters)
                                        .toArray())),
                                bytes(1, I32))),
                perExport(3, export -> bytes(EXPORTS.indexOf(export))),
                section(5, List.of(bytes(0, 1))),
                perExport(
                        7,
                        export -> SectionWriter.join(
                                sized(export.name.getBytes(UTF_8)), bytes(0, EXPORTS.indexOf(export)))),
                perExport(10, export -> sized(bytes(0, I32_CONST, export.result, END))),
                section(
                        11,
                        List.of(SectionWriter.join(
                                bytes(0, I32_CONST, VALUE_ADDRESS - Integer.BYTES, END), sized(modulus)))));
    }

    /** Builds a tape with the usual steps, stores it, reads it back, and runs it for long enough to be profiled. */
    public static void runTape() {
        Graph graph = new Graph(new Operators(Bn254.FR.modulus()), Integer.MAX_VALUE, 4);
        List<Op> ops = List.of(Op.ADD, Op.MULTIPLY, Op.SUBTRACT, Op.AND, Op.SHIFT_RIGHT, Op.LESS, Op.EQUAL, Op.INVERSE);
        int[] values = {graph.input(0), graph.input(1), graph.constant(3), Values.ONE};
        Ints wires = new Ints();
        for (Op op : ops) {
            for (int b : values) {
                wires.add(graph.apply(op, values[0], b));
            }
        }
        ArrayWriter stored = new ArrayWriter();
        TapeBuilder.build(graph, wires.toArray(), 0, Watch.current()).writeTo(stored);
        Tape tape = Tape.readFrom(new ArrayReader(stored.toBytes()));
        TapeMachine machine = new TapeMachine(tape);
        RegionRunner none = new RegionRunner(Optional.<LiftedModule>empty()::orElseThrow, 0, 0, Watch.current());
        for (int i = 0; i < 2000; i++) {
            BigInteger input = BigInteger.valueOf(i).shiftLeft(i % 2 * 200);
            machine.run(List.of(input, input.add(BigInteger.ONE)), new byte[tape.wires() * tape.valueBytes()], 0, none);
        }
    }

    private static byte[] perExport(int section, Function<Export, byte[]> item) {
        return section(section, EXPORTS.stream().map(item).toList());
    }

    private static byte[] section(int number, List<byte[]> items) {
        return SectionWriter.join(
                bytes(number),
                sized(SectionWriter.join(bytes(items.size()), SectionWriter.join(items.toArray(byte[][]::new)))));
    }

    /** A length is written seven bits to a byte. */
    private static byte[] sized(byte[] content) {
        return SectionWriter.join(bytes((content.length & 0x7f) | 0x80, content.length >> 7), content);
    }

    private static byte[] bytes(int... values) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        IntStream.of(values).forEach(bytes::write);
        return bytes.toByteArray();
    }
}

package io.fieldforge.witness;

import com.dylibso.chicory.runtime.Memory;
import io.fieldforge.circom.Wtns;
import io.fieldforge.spi.Watch;
import io.fieldforge.witness.evaluation.RegionRunner;
import io.fieldforge.witness.evaluation.Specialiser;
import io.fieldforge.witness.lifting.LiftedModule;
import io.fieldforge.witness.lifting.NotSpecialised;
import io.fieldforge.witness.tape.ArrayReader;
import io.fieldforge.witness.tape.ArrayWriter;
import io.fieldforge.witness.tape.Tape;
import io.fieldforge.witness.tape.TapeBuilder;
import io.fieldforge.witness.tape.TapeMachine;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A specialised circuit: its tape, and the table that its inputs are read by. */
final class Program {
    /** Raise this whenever a module would get another tape, or the same one would mean something else. A test pins one. */
    static final int VERSION = 1;

    private final InputTable table;
    private final Tape tape;
    private final TapeMachine machine;

    private Program(InputTable table, Tape tape) {
        this.table = table;
        this.tape = tape;
        machine = new TapeMachine(tape);
    }

    /** It sees no input. It throws {@link NotSpecialised} for a module that it cannot follow within the limit. */
    static Program specialise(LiftedModule module, InputTable table, long memoryLimit, Watch watch) {
        Specialiser specialiser = new Specialiser(module, memoryLimit, watch);
        table.outermost().forEach(signal -> specialiser.setInput(signal.hash(), signal.first(), signal.size()));
        int[] wires = specialiser.wires();
        return new Program(table, TapeBuilder.build(specialiser.graph(), wires, specialiser.pages(), watch));
    }

    static Program fromBytes(byte[] bytes) {
        ArrayReader in = new ArrayReader(bytes);
        return new Program(InputTable.readFrom(in), Tape.readFrom(in));
    }

    byte[] toBytes() {
        ArrayWriter out = new ArrayWriter();
        table.writeTo(out);
        tape.writeTo(out);
        return out.toBytes();
    }

    InputTable table() {
        return table;
    }

    Tape tape() {
        return tape;
    }

    /** The module is needed only if a region runs. Nothing is logged unless there is a witness. */
    Optional<Wtns> calculate(
            List<BigInteger> inputs, Supplier<LiftedModule> module, long memoryLimit, Consumer<String> log) {
        if ((long) tape.pages() * Memory.PAGE_SIZE > memoryLimit) {
            return Optional.empty();
        }
        WitnessFile file = WitnessFile.ofZeros(tape.modulus(), tape.valueBytes(), tape.wires());
        List<String> logged;
        try {
            logged = machine.run(
                    inputs,
                    file.bytes(),
                    file.start(),
                    new RegionRunner(module, tape.pages(), memoryLimit, Watch.current()));
        } catch (NotSpecialised | StackOverflowError _) {
            return Optional.empty();
        }
        logged.forEach(new Messages(log)::print);
        return Optional.of(file.toWtns());
    }
}

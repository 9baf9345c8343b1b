package io.fieldforge.witness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dylibso.chicory.runtime.ByteArrayMemory;
import com.dylibso.chicory.runtime.ExportFunction;
import com.dylibso.chicory.runtime.HostFunction;
import com.dylibso.chicory.runtime.ImportValues;
import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Machine;
import com.dylibso.chicory.runtime.Memory;
import com.dylibso.chicory.wasm.WasmModule;
import com.dylibso.chicory.wasm.types.Export;
import com.dylibso.chicory.wasm.types.ExportSection;
import com.dylibso.chicory.wasm.types.FunctionType;
import com.dylibso.chicory.wasm.types.MemoryLimits;
import com.dylibso.chicory.wasm.types.ValType;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.Wtns;
import io.fieldforge.spi.sections.Cursor;
import io.fieldforge.witness.lifting.LiftedModule;
import io.fieldforge.witness.lifting.NotSpecialised;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A running module of circom 2, in any of the interfaces that its compilers have had. Values pass through a small shared area of its
 * memory. The only functions that it can call are those here, which report messages and failures.
 */
final class CircomInstance {
    private static final int MAX_MESSAGE_BYTES = 1 << 16;

    private final Instance instance;
    private final Set<String> exports = new HashSet<>();
    private final Messages messages;

    /** Before circom 2.0.7, {@code log} took one value, and nothing marked the end of its line. */
    private final boolean logsSingleValues;

    private final int valueBytes;
    private final int valueAddress;
    private final BigInteger modulus;

    CircomInstance(WasmModule module, Function<Instance, Machine> machines, long memoryLimit, Messages messages) {
        this.messages = messages;
        IntStream.range(0, module.exportSection().exportCount())
                .forEach(i -> exports.add(module.exportSection().getExport(i).name()));
        logsSingleValues =
                module.importSection().stream().noneMatch(each -> each.name().equals("writeBufferMessage"));
        ImportValues imports = ImportValues.builder()
                .addFunction(
                        host("exceptionHandler", List.of(ValType.I32), arguments -> fail((int) arguments[0])),
                        host("printErrorMessage", List.of(), _ -> messages.addError(message())),
                        host("writeBufferMessage", List.of(), _ -> messages.print(message())),
                        host("showSharedRWMemory", List.of(), _ -> printValue()),
                        // circom 2.2.0 imports this, and never calls it.
                        host("printDebug", List.of(ValType.I32), _ -> {}))
                .build();
        instance = Instance.builder(module)
                .withMachineFactory(machines)
                .withImportValues(imports)
                .withMemoryFactory(limits -> new ByteArrayMemory(within(limits, memoryLimit)))
                .withStart(false)
                .build();
        valueBytes = Integer.BYTES * call("getFieldNumLen32");
        if (valueBytes < Long.BYTES || valueBytes > PrimeField.MAX_BITS / Byte.SIZE) {
            throw new InvalidInputException("the circuit claims elements of " + valueBytes + " bytes");
        }
        valueAddress = call("getSharedRWMemoryStart");
        call("getRawPrime");
        modulus = value();
    }

    Memory memory() {
        return instance.memory();
    }

    /** Throws {@link NotSpecialised} unless the module is as circom writes them. */
    Supplier<LiftedModule> lifter() {
        // The result must not keep this instance's memory.
        WasmModule module = instance.module();
        BigInteger prime = modulus;
        int address = valueAddress;
        boolean single = logsSingleValues;
        return () -> new LiftedModule(module, prime, address, single);
    }

    int inputTableAddress() {
        return valueAddress + valueBytes + Long.BYTES;
    }

    boolean hasSignalSizes() {
        return exports.contains("getInputSignalSize");
    }

    int signalSize(long hash) {
        return call("getInputSignalSize", high(hash), low(hash));
    }

    /** The first compilers have no function for this, but their {@code init} starts by storing it in a counter. */
    int inputCount() {
        if (exports.contains("getInputSize")) {
            return call("getInputSize");
        }
        ExportSection all = instance.module().exportSection();
        Export init = IntStream.range(0, all.exportCount())
                .mapToObj(all::getExport)
                .filter(each -> each.name().equals("init"))
                .findFirst()
                .orElseThrow();
        return (int) instance.function(init.index()).instructions().get(1).operand(0);
    }

    /** The circuit runs as its last input is set. */
    Wtns calculate(InputTable table, List<BigInteger> inputs) {
        call("init", 0);
        ExportFunction set = instance.export("setInputSignal");
        for (InputTable.Signal signal : table.outermost()) {
            for (int i = 0; i < signal.size(); i++) {
                setValue(inputs.get(signal.first() + i).mod(modulus));
                set.apply(high(signal.hash()), low(signal.hash()), i);
            }
        }
        int wires = call("getWitnessSize");
        if (wires < 1 || (long) wires * valueBytes > (long) memory().pages() * Memory.PAGE_SIZE) {
            throw new InvalidInputException("the circuit claims " + wires + " wires, which its memory cannot hold");
        }
        ExportFunction get = instance.export("getWitness");
        WitnessFile file = WitnessFile.ofZeros(modulus, valueBytes, wires);
        for (int wire = 0; wire < wires; wire++) {
            get.apply(wire);
            byte[] value = memory().readBytes(valueAddress, valueBytes);
            System.arraycopy(value, 0, file.bytes(), file.start() + wire * valueBytes, valueBytes);
        }
        return file.toWtns();
    }

    private void fail(int code) {
        // The first compilers leave the places of a failure in the buffer of messages.
        for (int i = 0; logsSingleValues && i < 256; i++) {
            String place = message();
            if (place.isEmpty()) {
                break;
            }
            messages.addError(place);
        }
        throw messages.failure(code);
    }

    private void printValue() {
        messages.print(value().toString());
        if (logsSingleValues) {
            messages.print("\n");
        }
    }

    private String message() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (int next = call("getMessageChar");
                next != 0 && text.size() < MAX_MESSAGE_BYTES;
                next = call("getMessageChar")) {
            text.write(next);
        }
        return text.toString(UTF_8);
    }

    private BigInteger value() {
        return new Cursor(MemorySegment.ofArray(memory().readBytes(valueAddress, valueBytes)), "a value")
                .integer(valueBytes);
    }

    private void setValue(BigInteger value) {
        for (int at = 0; at < valueBytes; at += Integer.BYTES) {
            memory().writeI32(
                            valueAddress + at, value.shiftRight(Byte.SIZE * at).intValue());
        }
    }

    private int call(String function, long... arguments) {
        long[] results = instance.export(function).apply(arguments);
        return results == null || results.length == 0 ? 0 : (int) results[0];
    }

    private static HostFunction host(String name, List<ValType> parameters, Consumer<long[]> body) {
        return new HostFunction("runtime", name, FunctionType.of(parameters, List.of()), (_, arguments) -> {
            body.accept(arguments);
            return new long[0];
        });
    }

    private static MemoryLimits within(MemoryLimits wanted, long limit) {
        int most = (int) Math.min(wanted.maximumPages(), limit / Memory.PAGE_SIZE);
        if (wanted.initialPages() > most) {
            throw new InvalidInputException("the circuit needs " + (long) wanted.initialPages() * Memory.PAGE_SIZE
                    + " bytes of memory, and the limit is " + limit);
        }
        return new MemoryLimits(wanted.initialPages(), most);
    }

    private static long high(long hash) {
        return hash >> Integer.SIZE;
    }

    private static long low(long hash) {
        return high(hash << Integer.SIZE);
    }
}

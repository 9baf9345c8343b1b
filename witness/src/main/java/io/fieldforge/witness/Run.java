package io.fieldforge.witness;

import com.dylibso.chicory.runtime.ByteArrayMemory;
import com.dylibso.chicory.runtime.ExportFunction;
import com.dylibso.chicory.runtime.HostFunction;
import com.dylibso.chicory.runtime.ImportValues;
import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Machine;
import com.dylibso.chicory.wasm.WasmModule;
import com.dylibso.chicory.wasm.types.FunctionType;
import com.dylibso.chicory.wasm.types.MemoryLimits;
import com.dylibso.chicory.wasm.types.ValType;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.Wtns;
import io.fieldforge.circom.format.Cursor;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.SectionWriter;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One computation of a witness, in an instance of its own. Values pass through a small area of the instance's memory. The only
 * functions that it can call are the four here, which report messages and failures.
 */
final class Run {
    private static final int PAGE_BYTES = 64 << 10;
    private static final int MAX_MESSAGE_LENGTH = 1 << 16;
    private static final int ASSERTION = 4;
    private static final int OUT_OF_MEMORY = 5;

    private final Instance instance;
    private final Consumer<String> log;
    private final List<String> errors = new ArrayList<>();
    private final List<String> logLine = new ArrayList<>();
    private final int valueBytes;
    private final int valueAddress;
    private final BigInteger modulus;

    Run(WasmModule module, Function<Instance, Machine> machines, long memoryLimit, Consumer<String> log) {
        this.log = log;
        ImportValues imports = ImportValues.builder()
                .addFunction(
                        host("exceptionHandler", List.of(ValType.I32), arguments -> fail((int) arguments[0])),
                        host("printErrorMessage", List.of(), _ -> keep(errors, message())),
                        host("writeBufferMessage", List.of(), _ -> print(message())),
                        host("showSharedRWMemory", List.of(), _ -> print(value().toString())))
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

    /** The circuit runs as its last input is set. */
    Wtns calculate(SequencedMap<String, List<BigInteger>> inputs, Supplier<List<String>> knownNames) {
        call("init", 0);
        check(inputs, knownNames);
        ExportFunction set = instance.export("setInputSignal");
        inputs.forEach((name, values) -> {
            long hash = hash(name);
            for (int i = 0; i < values.size(); i++) {
                setValue(values.get(i).mod(modulus));
                set.apply(high(hash), low(hash), i);
            }
        });
        int wires = call("getWitnessSize");
        if (wires < 1 || (long) wires * valueBytes > (long) instance.memory().pages() * PAGE_BYTES) {
            throw new InvalidInputException("the circuit claims " + wires + " wires, which its memory cannot hold");
        }
        ExportFunction get = instance.export("getWitness");
        return Wtns.of(MemorySegment.ofArray(SectionWriter.toBytes("wtns", 2, 2, file -> {
            file.section(1, SectionWriter.modulus(KnownCurve.field(modulus)), SectionWriter.ints(wires));
            file.begin(2, (long) wires * valueBytes);
            for (int wire = 0; wire < wires; wire++) {
                get.apply(wire);
                file.write(instance.memory().readBytes(valueAddress, valueBytes));
            }
        })));
    }

    private void check(Map<String, List<BigInteger>> inputs, Supplier<List<String>> knownNames) {
        ExportFunction sizes = instance.export("getInputSignalSize");
        ToIntFunction<String> sizeOf = name -> (int) sizes.apply(high(hash(name)), low(hash(name)))[0];
        inputs.forEach((name, values) -> {
            int size = sizeOf.applyAsInt(name);
            if (size != values.size()) {
                throw new InvalidInputException(
                        size <= 0
                                ? "the circuit has no input signal " + InputSignals.quoted(name)
                                : "the signal " + InputSignals.quoted(name) + " takes " + size + " values, not "
                                        + values.size());
            }
        });
        int needed = call("getInputSize");
        long given = inputs.values().stream().mapToLong(List::size).sum();
        if (given > needed) {
            throw new InvalidInputException("the circuit takes " + needed + " input values, not " + given
                    + ": a bus is given whole and by its members");
        }
        if (given < needed) {
            List<String> missing = Stream.concat(knownNames.get().stream(), SignalNames.shortOnes())
                    .filter(name -> sizeOf.applyAsInt(name) > 0
                            && inputs.keySet().stream().noneMatch(other -> SignalNames.overlap(name, other)))
                    .distinct()
                    .limit(8)
                    .map(InputSignals::quoted)
                    .toList();
            throw new InvalidInputException(
                    (needed - given) + " of the circuit's " + needed + " input values are missing"
                            + (missing.isEmpty()
                                    ? "; their names are only in the .sym file that circom --sym writes"
                                    : ": give " + String.join(", ", missing)));
        }
    }

    private void fail(int code) {
        String cause = switch (code) {
            case ASSERTION -> "an assertion failed";
            case OUT_OF_MEMORY -> "the circuit ran out of memory";
            default -> "the circuit stopped with circom's error " + code;
        };
        throw new InvalidInputException(
                Stream.concat(Stream.of(cause), errors.stream()).collect(Collectors.joining(": ")));
    }

    /** The items of one log(...) come one by one, and then a line's end. */
    private void print(String item) {
        if (item.isEmpty()) {
            log.accept(String.join(" ", logLine));
            logLine.clear();
        } else {
            keep(logLine, item);
        }
    }

    /** A circuit must not fill the heap with its messages. */
    private static void keep(List<String> items, String item) {
        if (items.size() < 256) {
            items.add(item);
        }
    }

    private String message() {
        StringBuilder text = new StringBuilder();
        for (int next = call("getMessageChar");
                next != 0 && text.length() < MAX_MESSAGE_LENGTH;
                next = call("getMessageChar")) {
            text.append((char) next);
        }
        return text.toString().strip().replaceAll("\\p{C}", "?");
    }

    private BigInteger value() {
        return new Cursor(MemorySegment.ofArray(instance.memory().readBytes(valueAddress, valueBytes)), "a value")
                .integer(valueBytes);
    }

    private void setValue(BigInteger value) {
        for (int at = 0; at < valueBytes; at += Integer.BYTES) {
            instance.memory()
                    .writeI32(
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
        int most = (int) Math.min(wanted.maximumPages(), limit / PAGE_BYTES);
        if (wanted.initialPages() > most) {
            throw new InvalidInputException("the circuit needs " + (long) wanted.initialPages() * PAGE_BYTES
                    + " bytes of memory, and the limit is " + limit);
        }
        return new MemoryLimits(wanted.initialPages(), most);
    }

    /** The circuit knows a name only by its FNV-1a hash. */
    private static long hash(String name) {
        return name.chars().asLongStream().reduce(0xcbf29ce484222325L, (hash, next) -> (hash ^ next) * 0x100000001b3L);
    }

    private static long high(long hash) {
        return hash >> Integer.SIZE;
    }

    private static long low(long hash) {
        return high(hash << Integer.SIZE);
    }
}

package io.fieldforge.witness.lifting;

import com.dylibso.chicory.wasm.WasmModule;
import com.dylibso.chicory.wasm.types.ActiveElement;
import com.dylibso.chicory.wasm.types.Element;
import com.dylibso.chicory.wasm.types.ExportSection;
import com.dylibso.chicory.wasm.types.ExternalType;
import com.dylibso.chicory.wasm.types.Instruction;
import com.dylibso.chicory.wasm.types.MemoryLimits;
import com.dylibso.chicory.wasm.types.OpCode;
import io.fieldforge.spi.sections.Cursor;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A module whose field library is known. In its memory, an element is a cell: a short integer, a word of flags, and then a long
 * integer.
 */
public final class LiftedModule {
    private final List<Procedure> procedures;
    private final Map<String, Integer> exports = new HashMap<>();
    private final Map<Integer, Integer> table = new HashMap<>();
    private final Image image;
    private final int pages;
    private final int maxPages;
    private final BigInteger modulus;
    private final int sharedCell;
    private final BigInteger fromMontgomery;
    private final boolean logsSingleValues;

    /** {@code valueAddress} is where the long integer of the shared cell lies, through which the host passes values. */
    public LiftedModule(WasmModule module, BigInteger modulus, int valueAddress, boolean logsSingleValues) {
        this.modulus = modulus;
        this.logsSingleValues = logsSingleValues;
        sharedCell = valueAddress - Long.BYTES;
        if (module.startSection().isPresent()
                || module.importSection().count(ExternalType.FUNCTION)
                        != module.importSection().importCount()
                || module.memorySection().orElseThrow().memoryCount() != 1
                || sharedCell < FieldLibrary.FIRST_CONSTANT + cellBytes()
                || sharedCell > Image.PAGE_BYTES) {
            throw new NotSpecialised("it is not laid out as circom's modules are");
        }
        MemoryLimits limits = module.memorySection().orElseThrow().getMemory(0).limits();
        pages = limits.initialPages();
        maxPages = limits.maximumPages();
        image = new Image(module.dataSection());
        byte[] start = image.start(sharedCell);
        if (!FieldLibrary.isKnown(module, start)
                || !new Cursor(MemorySegment.ofArray(start).asSlice(sharedCell - valueBytes()), "the modulus")
                        .integer(valueBytes())
                        .equals(modulus)) {
            throw new NotSpecialised("its field library is not one of circom's");
        }
        fromMontgomery = BigInteger.ONE.shiftLeft(Byte.SIZE * valueBytes()).modInverse(modulus);
        readExports(module.exportSection());
        Stream.of(module.elementSection().elements()).forEach(this::readTable);
        procedures = IntStream.range(
                        0,
                        module.importSection().importCount()
                                + module.codeSection().functionBodyCount())
                .mapToObj(function -> Lifter.lift(module, function))
                .toList();
    }

    public Procedure procedure(int function) {
        return procedures.get(function);
    }

    public int procedureCount() {
        return procedures.size();
    }

    public int exported(String name) {
        return found(exports.get(name));
    }

    public int inTable(int index) {
        return found(table.get(index));
    }

    /** Whether each value that it logs is a line of its own. */
    public boolean logsSingleValues() {
        return logsSingleValues;
    }

    /** The factor that takes an element out of the library's Montgomery form. */
    public BigInteger fromMontgomery() {
        return fromMontgomery;
    }

    public Image image() {
        return image;
    }

    /** The size of the memory at the start, in WebAssembly's pages. */
    public int pages() {
        return pages;
    }

    public int maxPages() {
        return maxPages;
    }

    public BigInteger modulus() {
        return modulus;
    }

    public int valueBytes() {
        return valueBytes(modulus);
    }

    /** circom's integers fill whole words of 8 bytes. */
    public static int valueBytes(BigInteger modulus) {
        return Math.ceilDiv(modulus.bitLength(), Long.SIZE) * Long.BYTES;
    }

    public int cellBytes() {
        return Long.BYTES + valueBytes();
    }

    /** It is the first address past the library's own memory. */
    public int sharedCell() {
        return sharedCell;
    }

    private void readExports(ExportSection section) {
        IntStream.range(0, section.exportCount())
                .mapToObj(section::getExport)
                .filter(export -> export.exportType() == ExternalType.FUNCTION)
                .forEach(export -> exports.put(export.name(), export.index()));
    }

    private void readTable(Element element) {
        if (element instanceof ActiveElement active && active.tableIndex() == 0) {
            int first = constant(active.offset(), OpCode.I32_CONST);
            for (int i = 0; i < active.elementCount(); i++) {
                table.put(first + i, constant(active.initializers().get(i), OpCode.REF_FUNC));
            }
        }
    }

    static int constant(List<Instruction> expression, OpCode kind) {
        if (expression.getFirst().opcode() != kind
                || expression.stream().skip(1).anyMatch(each -> each.opcode() != OpCode.END)) {
            throw new NotSpecialised("it computes the place of some data");
        }
        return (int) expression.getFirst().operand(0);
    }

    private static int found(@Nullable Integer function) {
        if (function == null) {
            throw new NotSpecialised("it calls a function that it lacks");
        }
        return function;
    }
}

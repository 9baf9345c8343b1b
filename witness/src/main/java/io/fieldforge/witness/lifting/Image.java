package io.fieldforge.witness.lifting;

import com.dylibso.chicory.wasm.types.ActiveDataSegment;
import com.dylibso.chicory.wasm.types.DataSection;
import com.dylibso.chicory.wasm.types.DataSegment;
import com.dylibso.chicory.wasm.types.OpCode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The data that a module's memory starts with. Most of the memory has none, so it is kept in pages. */
public final class Image {
    public static final int PAGE_BITS = 14;
    public static final int PAGE_BYTES = 1 << PAGE_BITS;

    private final Map<Integer, Page> pages = new HashMap<>();

    /** {@code given} has a bit for each word of four bytes that the data touches. */
    public record Page(ByteBuffer bytes, BitSet given) {}

    Image(DataSection section) {
        for (DataSegment segment : section.dataSegments()) {
            if (segment instanceof ActiveDataSegment active) {
                put(LiftedModule.constant(active.offsetInstructions(), OpCode.I32_CONST), active.data());
            }
        }
    }

    public Optional<Page> page(int number) {
        return Optional.ofNullable(pages.get(number));
    }

    /** The first bytes of the first page. */
    byte[] start(int count) {
        byte[] bytes = new byte[count];
        page(0).ifPresent(page -> page.bytes.get(0, bytes));
        return bytes;
    }

    private void put(int address, byte[] data) {
        for (int done = 0; done < data.length; ) {
            int at = (address + done) & (PAGE_BYTES - 1);
            int count = Math.min(data.length - done, PAGE_BYTES - at);
            Page page = pages.computeIfAbsent(
                    (address + done) >>> PAGE_BITS,
                    _ -> new Page(ByteBuffer.allocate(PAGE_BYTES).order(ByteOrder.LITTLE_ENDIAN), new BitSet()));
            page.bytes.put(at, data, done, count);
            page.given.set(at / Integer.BYTES, Math.ceilDiv(at + count, Integer.BYTES));
            done += count;
        }
    }
}

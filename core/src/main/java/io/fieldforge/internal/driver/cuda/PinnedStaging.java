package io.fieldforge.internal.driver.cuda;

import static io.fieldforge.internal.driver.NativeLibrary.outLong;

import io.fieldforge.DeviceException;
import io.fieldforge.internal.driver.HostBytes;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Moves host memory through page-locked slots, which the GPU reads seven times as fast as ordinary memory. Several
 * threads fill slots while others are on the bus.
 */
final class PinnedStaging {
    private static final int SLOT_BYTES = 2 << 20;
    /** A thread copies this much in about the time that it takes to wake another. */
    private static final int MIN_BYTES_PER_THREAD = 512 << 10;

    private static final int MAX_SLOTS = 32;
    private static final int EVENT_DISABLE_TIMING = 2;

    private final CudaContext context;
    private final Semaphore permits = new Semaphore(MAX_SLOTS);
    private final Deque<Slot> idle = new ConcurrentLinkedDeque<>();
    private final AtomicInteger made = new AtomicInteger();

    /** The event marks the end of the last copy that used the memory. */
    private record Slot(MemorySegment memory, long event) {}

    private interface Transfer {
        void run(Slot slot, HostBytes piece, long offset);
    }

    PinnedStaging(CudaContext context) {
        this.context = context;
    }

    void upload(long stream, long address, HostBytes source) {
        inPieces(source, (slot, piece, offset) -> {
            piece.readInto(slot.memory);
            context.check("cuMemcpyHtoDAsync_v2", address + offset, slot.memory, piece.size(), stream);
            markUse(slot, stream);
        });
    }

    void download(long stream, HostBytes target, long address) {
        inPieces(target, (slot, piece, offset) -> {
            context.check("cuMemcpyDtoHAsync_v2", slot.memory, address + offset, piece.size(), stream);
            markUse(slot, stream);
            context.check("cuEventSynchronize", slot.event);
            piece.fillFrom(slot.memory);
        });
    }

    private void inPieces(HostBytes host, Transfer transfer) {
        long grain = Math.clamp(Math.ceilDiv(host.size(), Workers.threads()), MIN_BYTES_PER_THREAD, SLOT_BYTES);
        host.forRange(host.size(), grain, (from, to) -> {
            for (long offset = from; offset < to; offset += SLOT_BYTES) {
                permits.acquireUninterruptibly();
                Slot slot = null;
                try {
                    slot = take(host.size() > SLOT_BYTES);
                    context.check("cuEventSynchronize", slot.event);
                    transfer.run(slot, host.slice(offset, Math.min(SLOT_BYTES, to - offset)), offset);
                } finally {
                    if (slot != null) {
                        idle.addLast(slot);
                    }
                    permits.release();
                }
            }
        });
    }

    /** The slot that has rested longest. A long transfer gets more slots, so as not to wait for the bus. */
    private Slot take(boolean longTransfer) {
        Slot slot = longTransfer && made.get() < MAX_SLOTS ? null : idle.pollFirst();
        if (slot != null) {
            return slot;
        }
        long address = outLong(pointer -> context.check("cuMemHostAlloc", pointer, (long) SLOT_BYTES, 0));
        MemorySegment memory = MemorySegment.ofAddress(address).reinterpret(SLOT_BYTES);
        context.onClose("cuMemFreeHost", memory);
        long event = outLong(handle -> context.check("cuEventCreate", handle, EVENT_DISABLE_TIMING));
        context.onClose("cuEventDestroy_v2", event);
        made.incrementAndGet();
        return new Slot(memory, event);
    }

    /** If the event cannot be set, nothing would keep the next user off the slot, so the copy is waited for. */
    private void markUse(Slot slot, long stream) {
        try {
            context.check("cuEventRecord", slot.event, stream);
        } catch (DeviceException e) {
            context.release("cuStreamSynchronize", stream);
            throw e;
        }
    }
}

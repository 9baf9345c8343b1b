package io.fieldforge.internal.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.Engine;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cuts a job into pieces that fit each of some engines, and runs them. */
public final class Pieces {
    /** Enough to even out devices of different speeds, and to report progress. */
    private static final int PIECES_PER_ENGINE = 8;

    /** A piece, its copies and its workspace take about this many times its bytes. */
    private static final int ROOM = 6;

    /** A lone device gains nothing from pieces but reports of progress, so it gets none smaller than these. */
    private static final long GPU_PIECE_ITEMS = 1 << 24;

    private static final long CPU_PIECE_ITEMS = 1 << 18;

    private final List<Member> members;

    /** An engine, and what its pieces wait at. */
    public record Member(Engine engine, PieceGate gate) {}

    public Pieces(List<Member> members) {
        this.members = members;
    }

    public <T extends @Nullable Object> List<T> map(
            int pieces, BiFunction<Engine, Integer, T> work, DoubleConsumer progress) {
        return new PieceQueue<>(pieces, work, progress).run(members);
    }

    public long rowsPerPiece(long rows, long rowLength, int itemBytes) {
        long share = Math.ceilDiv(rows, (long) PIECES_PER_ENGINE * members.size());
        long least = members.getFirst().engine.device().isGpu() ? GPU_PIECE_ITEMS : CPU_PIECE_ITEMS;
        long wanted = members.size() > 1 ? share : Math.max(share, least / rowLength);
        return Math.max(1, Math.min(wanted, room(itemBytes) / rowLength));
    }

    /** Turns the index in a refusal of a piece into that in the whole. */
    public static <T> T located(String prefix, LongUnaryOperator index, Supplier<T> upload) {
        try {
            return upload.get();
        } catch (InvalidInputException e) {
            throw e.index().isPresent()
                    ? new InvalidInputException(index.applyAsLong(e.index().getAsLong()), prefix + e.reason())
                    : e;
        }
    }

    /** How many items fit every engine at once. */
    long room(int itemBytes) {
        return members.stream()
                .mapToLong(member -> member.gate.room() / ROOM / itemBytes)
                .min()
                .orElseThrow();
    }
}

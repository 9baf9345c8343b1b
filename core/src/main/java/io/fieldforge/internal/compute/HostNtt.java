package io.fieldforge.internal.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.internal.backend.Transform;
import io.fieldforge.spi.Memory;
import io.fieldforge.spi.Watch;
import io.fieldforge.spi.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.DoubleConsumer;
import java.util.stream.LongStream;

/**
 * NTTs of host memory, whole rows at a time, or else by Bailey's four steps. Those read a transform as a matrix of
 * {@code height} rows. The first pass transforms its columns, scales them by twiddles, and writes them as the rows of the
 * target; the second transforms the target's columns where they lie, which leaves natural order.
 */
public final class HostNtt {
    private static final long COPY_GRAIN = 64;

    private final Pieces group;
    private final MemorySegment target;
    private final MemorySegment source;
    private final Encoding encoding;
    private final Domain domain;
    private final boolean inverse;
    private final Field field;
    private final int each;
    private final int deviceBytes;
    private final long rows;
    private final Watch watch = Watch.current();

    public HostNtt(
            Pieces group,
            MemorySegment target,
            MemorySegment source,
            Encoding encoding,
            Domain domain,
            Transform.Way way) {
        this.group = group;
        this.target = target;
        this.source = source;
        this.encoding = encoding;
        this.domain = domain;
        this.inverse = way == Transform.Way.INVERSE;
        field = domain.field();
        each = field.byteLength(encoding);
        deviceBytes = field.byteLength(Encoding.MONTGOMERY);
        rows = Operands.rows(Operands.count(source, each, "elements of " + field), domain.size());
        Operands.requireSameLength(source.byteSize(), target.byteSize());
        if (target.asOverlappingSlice(source).isPresent()) {
            throw new InvalidInputException("the target of an NTT must not overlap its source");
        }
    }

    public void run() {
        if (domain.size() <= group.room(deviceBytes)) {
            inPieces(rows, domain.size(), watch::progressed, (scope, first, count) -> {
                FieldVector values = Pieces.located(
                        "",
                        i -> first * domain.size() + i,
                        () -> scope.vector(
                                field, slice(source, first * domain.size(), count * domain.size()), encoding));
                transform(values, domain).copyTo(slice(target, first * domain.size(), count * domain.size()), encoding);
            });
        } else {
            LongStream.range(0, rows).forEach(this::fourSteps);
        }
    }

    private void fourSteps(long row) {
        long start = row * domain.size();
        long height = 1L << (domain.logSize() / 2);
        long width = domain.size() / height;
        FieldElement shift = domain.shift();
        Domain down = Domain.ofRoot(domain.root().pow(width), height).coset(inverse ? shift : shift.pow(width));
        Domain across = Domain.ofRoot(domain.root().pow(height), width).coset(inverse ? shift.pow(height) : shift);
        inPieces(width, height, done -> watch.progressed((row + done / 2) / (double) rows), (scope, first, count) -> {
            Columns columns = new Columns(start + first, count, height, width);
            FieldVector values = Pieces.located(
                    "", i -> columns.start + i / count * width + i % count, () -> read(scope, source, columns));
            transform(values, down)
                    .mulInPlace(twiddles(scope, first, count, height))
                    .copyTo(slice(target, start + first * height, count * height), encoding);
        });
        inPieces(
                height,
                width,
                done -> watch.progressed((row + (1 + done) / 2) / (double) rows),
                (scope, first, count) -> {
                    Columns columns = new Columns(start + first, count, width, height);
                    try (Arena arena = Arena.ofShared()) {
                        MemorySegment packed = arena.allocate(count * width * each);
                        transform(read(scope, target, columns), across)
                                .transpose(count, width)
                                .copyTo(packed, encoding);
                        // A piece that has overwritten its input must not be redone, so the device has its last say
                        // before that.
                        scope.close();
                        copy(columns, target, packed, true);
                    }
                });
    }

    /** Row c is the powers of root^(first + c). */
    private FieldVector twiddles(Scope scope, long first, long count, long length) {
        FieldElement root = inverse ? domain.root().inverse() : domain.root();
        FieldVector all = scope.powers(field.one(), root.pow(first), length).pad(count * length);
        FieldVector step = scope.powers(field.one(), root, length);
        for (long done = 1; done < count; done *= 2, step.mulInPlace(step)) {
            long more = Math.min(done, count - done) * length;
            try (FieldVector next = all.slice(0, more).mulRows(step)) {
                all.slice(done * length, done * length + more).setInPlace(next);
            }
        }
        return all;
    }

    /** Each column as a row. */
    private FieldVector read(Scope scope, MemorySegment matrix, Columns columns) {
        try (Arena arena = Arena.ofShared();
                FieldVector rowByRow = scope.vector(
                        field,
                        copy(columns, matrix, arena.allocate(columns.count * columns.height * each), false),
                        encoding)) {
            return rowByRow.transpose(columns.height, columns.count);
        }
    }

    private MemorySegment copy(Columns columns, MemorySegment matrix, MemorySegment packed, boolean toMatrix) {
        Workers.forRange(
                matrix,
                columns.height,
                COPY_GRAIN,
                (from, to) -> LongStream.range(from, to).forEach(row -> {
                    MemorySegment spread = slice(matrix, columns.start + row * columns.stride, columns.count);
                    MemorySegment dense = slice(packed, row * columns.count, columns.count);
                    Memory.copy(toMatrix ? dense : spread, toMatrix ? spread : dense);
                }));
        return packed;
    }

    private void inPieces(long lines, long lineLength, DoubleConsumer progress, Piece work) {
        long step = group.rowsPerPiece(lines, lineLength, deviceBytes);
        group.map(
                Math.toIntExact(Math.ceilDiv(lines, step)),
                (engine, piece) -> {
                    try (Scope scope = engine.scope()) {
                        work.run(scope, piece * step, Math.min(step, lines - piece * step));
                    }
                    return piece;
                },
                progress);
    }

    private FieldVector transform(FieldVector values, Domain on) {
        return inverse ? values.inverseNttInPlace(on) : values.nttInPlace(on);
    }

    private MemorySegment slice(MemorySegment elements, long first, long count) {
        return elements.asSlice(first * each, count * each);
    }

    private record Columns(long start, long count, long height, long stride) {}

    private interface Piece {
        void run(Scope scope, long first, long count);
    }
}

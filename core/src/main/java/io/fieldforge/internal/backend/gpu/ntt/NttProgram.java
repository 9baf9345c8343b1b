package io.fieldforge.internal.backend.gpu.ntt;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.PolynomialOps;
import io.fieldforge.internal.backend.Transform;
import io.fieldforge.internal.backend.gpu.moves.MovesProgram;
import io.fieldforge.internal.backend.gpu.program.Arguments;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.Launch;
import io.fieldforge.internal.backend.gpu.program.ProgramSource;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.driver.LaunchQueue;
import io.fieldforge.internal.driver.Span;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** ntt.cl.
 *
 * @param twiddles the field of the twiddles: that of the items, or its prime field
 * @param shape the one pass that the kernel serves, or null for a kernel that serves all
 */
public record NttProgram(
        Field field,
        Field twiddles,
        int logTile,
        int groupSize,
        @Nullable PassShape shape) implements EngineProgram {
    /**
     * A short batch has too few tiles of the usual size to fill the device, so it takes tiles of this size, with four elements for each thread.
     * On an H100, that makes a transform of 2^14 in a 31-bit field three times as quick.
     */
    public static final int LOG_SHORT_TILE = 10;

    /** The least that OpenCL 1.2 promises. */
    private static final int NARROW_TILE_BYTES = 32 << 10;

    /** Long products want many small groups: at 2^24 on an H100, this is 6% faster than twice the size. */
    private static final int WIDE_TILE_BYTES = 16 << 10;

    /** What a pass multiplies its input or its output by. */
    public enum ScaleBy {
        NOTHING,
        CONSTANT,
        POWERS
    }

    /** The fields of a planned pass, and its scaling. The input has only the first 2^−logPadding of each row. */
    public record PassShape(
            int logSize,
            int rowShift,
            int rowBits,
            int columnShift,
            int columnBits,
            int logPadding,
            boolean reversedLoad,
            boolean reversedStore,
            ScaleBy scaleBefore,
            ScaleBy scaleAfter)
            implements Arguments.Struct {}

    public record NttPass(
            Span out,
            Span in,
            Span twiddles,
            LaunchQueue.Local memory,
            long count,
            PassShape given,
            FieldElement factor,
            Span powers,
            int lowBits)
            implements Launch<NttProgram> {}

    /** The kernel that serves all passes, on a device with that much local memory. */
    public static NttProgram general(Field field, Field twiddles, int localBytes) {
        int elements = Math.min(isNarrow(twiddles) ? NARROW_TILE_BYTES : WIDE_TILE_BYTES, localBytes)
                / field.byteLength(Encoding.MONTGOMERY);
        return new NttProgram(
                field,
                twiddles,
                Integer.numberOfTrailingZeros(Integer.highestOneBit(elements)),
                isNarrow(twiddles) ? LIGHT_GROUP : HEAVY_GROUP,
                null);
    }

    public NttProgram withGroupSize(int threads) {
        return new NttProgram(field, twiddles, logTile, threads, shape);
    }

    public NttProgram serving(@Nullable PassShape only) {
        return new NttProgram(field, twiddles, logTile, groupSize, only);
    }

    public LaunchQueue.Local tile() {
        return new LaunchQueue.Local(field.byteLength(Encoding.MONTGOMERY) << logTile);
    }

    @Override
    public SourceBuilder source() {
        int bytes = field.byteLength(Encoding.MONTGOMERY);
        boolean narrow = isNarrow(twiddles);
        // A thread keeps 2^radixBits elements in its registers, and a multiprocessor has registers for so many groups.
        // With 16, the general kernel is no quicker, and a first call on an H100 waits several times as long for it.
        int radixBits = narrow && shape != null && bytes <= 16 ? (bytes <= Long.BYTES ? 4 : 3) : bytes <= 48 ? 2 : 1;
        int groups = narrow ? 3 : bytes <= 32 ? 7 : 1;
        return ProgramSource.over(twiddles)
                .define("WIDTH", field.degree() / twiddles.degree())
                .define("ITEM_ALIGNMENT", MovesProgram.forItems(bytes).chunkBytes())
                .define(ScaleBy.class)
                .define("LOG_TILE", logTile)
                .define("GROUP_SIZE", groupSize)
                .define("RADIX_BITS", radixBits)
                .define("MIN_GROUPS", groups)
                // Inlined, its branches make the general kernel twice as long, and four times as slow to compile.
                .define("SCALING", shape == null ? "DEVICE_CALLED" : "DEVICE")
                .define("SCALING_PRODUCT", narrow ? "FIELD_mul" : "FIELD_mul_called")
                .define("ROUND_LOOP", narrow && shape != null ? "UNROLL" : "NO_UNROLL")
                .define(
                        "SHAPE",
                        shape == null
                                ? "given"
                                : IntStream.of(Arguments.words(shape))
                                        .mapToObj(String::valueOf)
                                        .collect(Collectors.joining(", ", "{", "}")))
                .files("ntt");
    }

    /** A kernel of one shape serves only long transforms, which would keep Java for seconds. */
    @Override
    public boolean isCheckedAgainstJava() {
        return shape == null;
    }

    @Override
    public void exercise(Trial trial) {
        if (shape != null) {
            compareWithGeneral(trial, shape);
            return;
        }
        PolynomialOps ops = trial.stream().polynomials(field);
        int twoPasses = Math.min(logTile + 1, field.primeField().twoAdicity());
        Span few = trial.elements(field, 3 << Math.min(3, twoPasses));
        Span many = trial.elements(field, 1 << twoPasses);
        Domain coset = Domain.of(twiddles, many.length()).coset(trial.element(twiddles));
        trial.record(
                "short transforms",
                few,
                out -> ops.ntt(
                        out,
                        few,
                        new Transform(
                                Domain.of(twiddles, few.length() / 3).coset(coset.shift()),
                                Transform.Way.INVERSE,
                                Transform.Order.REVERSED,
                                Transform.Order.REVERSED)));
        trial.record(
                "a transform of padded input",
                many,
                out -> ops.ntt(
                        out,
                        many.slice(0, Math.max(1, many.length() / 4)),
                        new Transform(
                                coset, Transform.Way.FORWARD, Transform.Order.NATURAL, Transform.Order.REVERSED)));
        if (logTile > LOG_SHORT_TILE) {
            Span row = many.slice(0, Math.min(many.length(), 2 << LOG_SHORT_TILE));
            trial.record(
                    "a tile with more elements than its threads hold",
                    row,
                    out -> ops.ntt(
                            out,
                            row,
                            new Transform(
                                    Domain.of(twiddles, row.length()),
                                    Transform.Way.FORWARD,
                                    Transform.Order.NATURAL,
                                    Transform.Order.NATURAL)));
        }
        trial.record(
                "a transform in two passes",
                many,
                out -> ops.ntt(
                        out,
                        many,
                        new Transform(coset, Transform.Way.FORWARD, Transform.Order.NATURAL, Transform.Order.NATURAL)));
    }

    /** The memory that the check of a kernel of one shape takes. */
    public long checkBytes(PassShape only) {
        return (3L * field.byteLength(Encoding.MONTGOMERY)) << Math.max(only.logSize, logTile);
    }

    /** The same arbitrary elements stand for the input, the twiddles and the powers. */
    private void compareWithGeneral(Trial trial, PassShape only) {
        long length = 1L << Math.max(only.logSize, logTile);
        Span sample = trial.elements(field, 251);
        Span in = trial.temporary().allocate(length, sample.itemBytes());
        trial.stream().moves().rearrange(in, sample, Moves.Layout.repeating(sample.length()));
        FieldElement factor = trial.element(twiddles);
        List<Span> outputs = Stream.of(this, serving(null))
                .map(program -> {
                    Span out = trial.temporary().zeroed(length, in.itemBytes());
                    trial.launch(
                            program,
                            (length >> (only.rowBits + only.columnBits)) * groupSize,
                            new NttPass(out, in, in, tile(), length, only, factor, in, only.logSize / 2));
                    return out;
                })
                .toList();
        trial.record(
                "a pass of a long transform",
                trial.stream().moves().find(Moves.Search.FIRST_DIFFERENCE, outputs.getFirst(), outputs.getLast()) < 0);
    }

    private static boolean isNarrow(Field field) {
        return field.byteLength(Encoding.MONTGOMERY) <= Long.BYTES;
    }
}

package io.fieldforge.internal.backend.gpu.msm;

import io.fieldforge.algebra.Curve;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.ForcedPlan;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.gpu.program.Arguments;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.Launch;
import io.fieldforge.internal.backend.gpu.program.ProgramSource;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.LaunchQueue;
import io.fieldforge.internal.driver.Span;

/** msm_sort.cl, for the scalars of a curve. */
public record SortProgram(Curve curve) implements EngineProgram {
    /** The entries, or the counts, that one thread takes. More would not fit in its registers. */
    static final int ITEMS = 22;

    /** A group has so many counters for each thread. */
    static final int SLOTS_PER_THREAD = 4;

    static final int MAX_GROUP_SIZE = 1024;

    /** A number, and the multiplier and shift that divide by it (Granlund and Montgomery). */
    public record Divisor(int value, int multiplier, int shift) implements Arguments.Struct {
        /** The kernels divide only numbers under 2^30. */
        private static final int DIVIDEND_BITS = 30;

        public static Divisor of(long value) {
            int shift = DIVIDEND_BITS + Long.SIZE - Long.numberOfLeadingZeros(value - 1);
            return new Divisor((int) value, (int) Math.ceilDiv(1L << shift, value), shift);
        }
    }

    /** What leads from an entry's number to its scalar, its window, its bucket and its base. */
    public record DigitShape(
            int entries,
            int scalars,
            int windowBits,
            int firstGroup,
            int stride,
            int copiesPerDigit,
            Divisor terms,
            Divisor windows,
            Divisor sets,
            Divisor groups)
            implements Arguments.Struct {}

    /** What a round reads: the digits, or the list of the round before, whose number of items is in {@code length}. */
    public record Source(Buffer words, DigitShape shape, Buffer list, Span length, boolean isLater) {}

    public record MsmSignedScalars(Buffer longest, Span words, Span scalars, int count)
            implements Launch<SortProgram> {}

    public record MsmCount(Buffer counts, int shift, Source source, LaunchQueue.Local memory)
            implements Launch<SortProgram> {}

    public record MsmPlace(Buffer newList, Buffer cursors, int shift, Source source, LaunchQueue.Local memory)
            implements Launch<SortProgram> {}

    public record ScanTiles(Span values, Span totals, int count) implements Launch<SortProgram> {}

    public record AddTileOffsets(Span values, Span offsets, int count, int tile) implements Launch<SortProgram> {}

    @Override
    public int groupSize() {
        return LIGHT_GROUP;
    }

    @Override
    public SourceBuilder source() {
        return ProgramSource.over(curve.scalarField())
                .define("ITEMS", ITEMS)
                .define("SLOTS_PER_THREAD", SLOTS_PER_THREAD)
                .define("MAX_GROUP_SIZE", MAX_GROUP_SIZE)
                .define("SCAN_GROUP_SIZE", groupSize())
                .files("msm_sort");
    }

    @Override
    public void exercise(Trial trial) {
        trial.recordShortMsm(
                "an MSM sorted in one round", curve, MsmJob.Form.AFFINE, 9, ForcedPlan.NONE.withWindowBits(3));
        trial.recordShortMsm(
                "an MSM sorted in two rounds",
                curve,
                MsmJob.Form.AFFINE,
                9,
                ForcedPlan.NONE.withWindowBits(12).sortingTwice());
    }
}

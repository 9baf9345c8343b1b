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
import io.fieldforge.internal.driver.Span;

/** msm_sort.cl, for the scalars of a curve. */
public record SortProgram(Curve curve) implements EngineProgram {
    /** The entries, or the counts, that one thread takes. */
    public static final int ITEMS = 11;

    /** The counters of a group. With them, a tile takes 30 of the 32 KiB that OpenCL promises. */
    public static final int SLOTS = 1024;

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

    /** What a round reads: the digits, or the keys and values of the round before, whose number is in {@code length}. */
    public record Source(
            Buffer magnitudes, DigitShape shape, Buffer keys, Buffer values, Span length, boolean isSecond) {}

    public record MsmMagnitudes(Buffer longest, Span magnitudes, Span scalars, int count)
            implements Launch<SortProgram> {}

    public record MsmCount(Buffer counts, int shift, Source source) implements Launch<SortProgram> {}

    public record MsmPlace(Buffer newKeys, Buffer newValues, Buffer cursors, int shift, Source source)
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
                .define("SLOTS", SLOTS)
                .define("MIN_GROUPS", 4)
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

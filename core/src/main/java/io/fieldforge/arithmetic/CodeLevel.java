package io.fieldforge.arithmetic;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.formula.Formula;
import io.fieldforge.formula.Layout;
import io.fieldforge.jvm.BytecodePrinter;
import io.fieldforge.lanes.LaneProgram;
import io.fieldforge.lanes.LaneRoutine;
import io.fieldforge.lanes.Motion;
import io.fieldforge.limb.Radix;
import io.fieldforge.routine.KnownAnswers;
import io.fieldforge.routine.Routine;
import io.fieldforge.x86.AdxPrinter;
import io.fieldforge.x86.Processor;
import io.fieldforge.x86.VectorPrinter;
import io.fieldforge.x86.VectorUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The kind of code that host arithmetic is printed as. It is chosen once for the process. Each level leaves what it does not serve to
 * those below it.
 *
 * @param reason why the level is no higher; empty if it is the highest
 */
public record CodeLevel(Kind kind, String reason) {
    public static final String PROPERTY = "fieldforge.arithmetic";

    /** Printing a wide formula for lanes takes about as long as they save on this many rows. */
    private static final int WIDE_ROWS_BEFORE_PRINTING = 1 << 13;

    /** A longer wide formula would outgrow the instruction cache by far. The measure is products times words squared. */
    private static final int MAX_WIDE_PRODUCTS = 2400;

    private static volatile @Nullable CodeLevel chosen;

    /** Another processor gets constants here, and printers of its own. */
    public enum Kind {
        BYTECODE("bytecode"),
        ADX("machine code for wide fields"),
        AVX2("machine code, with vectors of 256 bits for one-word fields"),
        AVX512("machine code, with vectors of 512 bits for one-word fields"),
        IFMA("machine code, with vectors of 512 bits");

        private final String description;

        Kind(String description) {
            this.description = description;
        }

        /** The value of {@link #PROPERTY} that asks for this. */
        String setting() {
            return name().toLowerCase(Locale.ROOT);
        }

        boolean includes(Kind other) {
            return compareTo(other) >= 0;
        }
    }

    public static CodeLevel current() {
        CodeLevel known = chosen;
        if (known == null) {
            known = choose(System.getProperty(PROPERTY, "auto"));
            chosen = known;
        }
        return known;
    }

    @Override
    public String toString() {
        return kind.setting()
                + (kind == Kind.BYTECODE ? "" : " (" + kind.description + ")")
                + (reason.isEmpty() ? "" : ", because " + reason);
    }

    /** How many rows of this field go through a formula at once. */
    int group(Radix radix) {
        boolean served =
                kind.includes(radix.limbs() > 1 ? Kind.IFMA : Kind.AVX2) && LaneProgram.serves(radix.modulus());
        return served ? unit().lanes() * LaneProgram.rowsPerLane(radix.modulus()) : 1;
    }

    /** The best routine of a formula over a prime field. Any machine code in it gives known answers before its first use. */
    Routine print(Formula formula, Layout layout, Radix radix, BytecodePrinter bytecode) {
        int words = radix.limbs();
        Supplier<Routine> single =
                () -> (kind.includes(Kind.ADX) ? AdxPrinter.print(formula, layout) : Optional.<Routine>empty())
                        .filter(routine ->
                                isTrusted(KnownAnswers.SINGLES.areGivenBy(routine, formula, layout), formula))
                        .orElseGet(() -> bytecode.print(formula, layout));
        // Wide sums alone are not worth cutting into limbs.
        long products = (long) formula.products() * words * words;
        if (group(radix) == 1 || (words > 1 && (products == 0 || products > MAX_WIDE_PRODUCTS))) {
            return single.get();
        }
        return new LaneRoutine(
                single,
                layout,
                words,
                group(radix),
                words > 1 ? WIDE_ROWS_BEFORE_PRINTING : 0,
                motions -> inLanes(LaneProgram.of(formula, layout), formula, layout, motions, KnownAnswers.SINGLES));
    }

    /** As {@link #print}, for {@link Pairs}. */
    Routine printForPairs(Formula formula, Layout layout, Supplier<Routine> single) {
        return new LaneRoutine(
                single,
                layout,
                1,
                unit().lanes(),
                0,
                motions -> inLanes(LaneProgram.ofPairs(formula, layout), formula, layout, motions, KnownAnswers.PAIRS));
    }

    private Optional<Routine> inLanes(
            LaneProgram program, Formula formula, Layout layout, List<Motion> motions, KnownAnswers answers) {
        int words = Radix.packed(formula.type().modulus(), Long.SIZE).limbs();
        int group = unit().lanes() * program.rowsPerLane();
        IntUnaryOperator steps = operand -> switch (operand < motions.size() ? motions.get(operand) : Motion.FIXED) {
            case FIXED -> 0;
            case UNIT -> 1;
            case STRIDED -> layout.extent(operand) * words;
        };

        return VectorPrinter.print(unit(), program, motions, layout, words)
                .filter(routine -> isTrusted(answers.areGivenBy(routine, formula, layout, group, steps), formula));
    }

    private VectorUnit unit() {
        return kind.includes(Kind.AVX512) ? VectorUnit.AVX512 : VectorUnit.AVX2;
    }

    private static boolean isTrusted(boolean gaveKnownAnswers, Formula formula) {
        if (!gaveKnownAnswers) {
            System.getLogger("io.fieldforge")
                    .log(
                            System.Logger.Level.WARNING,
                            "The machine code of a {0} gave a wrong answer, so slower code runs instead",
                            formula);
        }
        return gaveKnownAnswers;
    }

    private static CodeLevel choose(String setting) {
        if (setting.equals("auto")) {
            return highestUpTo(Kind.IFMA);
        }
        Kind wanted = Stream.of(Kind.values())
                .filter(kind -> kind.setting().equals(setting))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        PROPERTY + " is auto, bytecode, adx, avx2, avx512 or ifma, not '" + setting + "'"));
        if (wanted != Kind.BYTECODE) {
            CodeLevel possible = highestUpTo(wanted);
            if (possible.kind != wanted) {
                throw new DeviceException(PROPERTY + " asks for " + setting + ", but " + possible.reason);
            }
        }
        return new CodeLevel(wanted, PROPERTY + " asks for it");
    }

    private static CodeLevel highestUpTo(Kind limit) {
        Optional<String> problem = Processor.machineCodeProblem();
        Kind reached = Kind.BYTECODE;
        if (problem.isEmpty()) {
            Processor processor = Processor.current();
            while (reached != limit && problem.isEmpty()) {
                Kind next = Kind.values()[reached.ordinal() + 1];
                problem = processor.problem(Processor.Extension.valueOf(next.name()));
                reached = problem.isEmpty() ? next : reached;
            }
        }
        return new CodeLevel(reached, problem.orElse(""));
    }
}

package io.fieldforge.internal.compiler.target;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.lanes.LaneProgram;
import io.fieldforge.internal.compiler.ir.lanes.LaneRoutine;
import io.fieldforge.internal.compiler.ir.lanes.Motion;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.ir.routine.KnownAnswers;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.target.bytecode.BytecodePrinter;
import java.util.List;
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
public record CodeLevel(InstructionSet instructions, String reason) {
    public static final String PROPERTY = "fieldforge.arithmetic";

    /** Printing a wide formula for lanes takes about as long as they save on this many rows. */
    private static final int WIDE_ROWS_BEFORE_PRINTING = 1 << 13;

    /** A longer wide formula would outgrow the instruction cache by far. The measure is products times words squared. */
    private static final int MAX_WIDE_PRODUCTS = 2400;

    private static volatile @Nullable CodeLevel chosen;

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
        return instructions.setting()
                + (isNative() ? " (" + instructions.description() + ")" : "")
                + (reason.isEmpty() ? "" : ", because " + reason);
    }

    /** Whether this process may call the system, and run code of its own. */
    public boolean isNative() {
        return !instructions.equals(InstructionSet.NONE);
    }

    /** How many rows of this field go through a formula at once. */
    public int group(Radix radix) {
        int lanes = instructions.lanes(radix.limbs());
        return lanes > 1 && LaneProgram.serves(radix.modulus()) ? lanes * LaneProgram.rowsPerLane(radix.modulus()) : 1;
    }

    /** The best routine of a formula over a prime field. Any machine code in it gives known answers before its first use. */
    public Routine print(Formula formula, Layout layout, Radix radix, BytecodePrinter bytecode) {
        int words = radix.limbs();
        Supplier<Routine> single = () -> instructions
                .print(formula, layout)
                .filter(routine -> isTrusted(KnownAnswers.SINGLES.areGivenBy(routine, formula, layout), formula))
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

    /** As {@link #print}, for rows that hold two elements of a narrow field. */
    public Routine printForPairs(Formula formula, Layout layout, Supplier<Routine> single) {
        return new LaneRoutine(
                single,
                layout,
                1,
                instructions.lanes(1),
                0,
                motions -> inLanes(LaneProgram.ofPairs(formula, layout), formula, layout, motions, KnownAnswers.PAIRS));
    }

    private Optional<Routine> inLanes(
            LaneProgram program, Formula formula, Layout layout, List<Motion> motions, KnownAnswers answers) {
        int words = Radix.packed(formula.type().modulus(), Long.SIZE).limbs();
        int group = instructions.lanes(words) * program.rowsPerLane();
        IntUnaryOperator steps = operand -> switch (operand < motions.size() ? motions.get(operand) : Motion.FIXED) {
            case FIXED -> 0;
            case UNIT -> 1;
            case STRIDED -> layout.extent(operand) * words;
        };

        return instructions
                .print(program, motions, layout, words)
                .filter(routine -> isTrusted(answers.areGivenBy(routine, formula, layout, group, steps), formula));
    }

    /** Logs a wrong answer of the machine code of something. */
    public static boolean isTrusted(boolean gaveKnownAnswers, Object subject) {
        if (!gaveKnownAnswers) {
            System.getLogger("io.fieldforge")
                    .log(
                            System.Logger.Level.WARNING,
                            "The machine code of a {0} gave a wrong answer, so slower code runs instead",
                            subject);
        }
        return gaveKnownAnswers;
    }

    private static CodeLevel choose(String setting) {
        List<InstructionSet> levels = Stream.concat(Stream.of(InstructionSet.NONE), Processors.levels().stream())
                .toList();
        if (setting.equals("auto")) {
            int usable = (int) levels.stream()
                    .takeWhile(level -> level.problem().isEmpty())
                    .count();
            return new CodeLevel(
                    levels.get(usable - 1),
                    usable == levels.size() ? "" : levels.get(usable).problem().orElseThrow());
        }
        List<String> settings = levels.stream().map(InstructionSet::setting).toList();
        if (!settings.contains(setting)) {
            throw new InvalidInputException("%s is auto, %s or %s, not '%s'"
                    .formatted(
                            PROPERTY,
                            String.join(", ", settings.subList(0, settings.size() - 1)),
                            settings.getLast(),
                            setting));
        }
        InstructionSet wanted = levels.get(settings.indexOf(setting));
        wanted.problem().ifPresent(problem -> {
            throw new DeviceException(PROPERTY + " asks for " + setting + ", but " + problem);
        });
        return new CodeLevel(wanted, PROPERTY + " asks for it");
    }
}

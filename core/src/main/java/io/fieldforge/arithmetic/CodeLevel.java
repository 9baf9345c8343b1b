package io.fieldforge.arithmetic;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.formula.Formula;
import io.fieldforge.formula.Layout;
import io.fieldforge.routine.KnownAnswers;
import io.fieldforge.routine.Routine;
import io.fieldforge.x86.AdxPrinter;
import io.fieldforge.x86.Processor;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The kind of code that host arithmetic is printed as. It is chosen once for the process. Bytecode serves whatever a higher level does not.
 *
 * @param reason why the level is no higher; empty if it is the highest
 */
public record CodeLevel(Kind kind, String reason) {
    public static final String PROPERTY = "fieldforge.arithmetic";

    private static volatile @Nullable CodeLevel chosen;

    /** Another processor gets a constant here, and a printer of its own. */
    public enum Kind {
        BYTECODE,
        ADX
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
        return kind == Kind.ADX ? "x86-64 machine code with MULX and ADX" : "bytecode, because " + reason;
    }

    /** The formula as machine code that has given known answers, if this level has any for it. */
    Optional<Routine> machineCode(Formula formula, Layout layout) {
        Optional<Routine> routine = kind == Kind.ADX ? AdxPrinter.print(formula, layout) : Optional.empty();
        if (routine.isPresent() && !KnownAnswers.areGivenBy(routine.get(), formula, layout)) {
            System.getLogger("io.fieldforge")
                    .log(
                            System.Logger.Level.WARNING,
                            "The machine code of a {0} gave a wrong answer, so it runs as bytecode",
                            formula);
            return Optional.empty();
        }
        return routine;
    }

    private static CodeLevel choose(String setting) {
        if (!List.of("auto", "adx", "bytecode").contains(setting)) {
            throw new InvalidInputException(PROPERTY + " is auto, adx or bytecode, not '" + setting + "'");
        }
        Optional<String> problem =
                setting.equals("bytecode") ? Optional.of(PROPERTY + " asks for it") : Processor.adxProblem();
        if (problem.isPresent() && setting.equals("adx")) {
            throw new DeviceException(PROPERTY + " asks for adx, but " + problem.get());
        }
        return problem.map(reason -> new CodeLevel(Kind.BYTECODE, reason)).orElse(new CodeLevel(Kind.ADX, ""));
    }
}

package io.fieldforge.limb;

import java.lang.invoke.MethodHandles;
import java.util.Map;

/** The {@link ColumnSums} programs of one modulus, as a generated class. The result may be one of the operands. */
public abstract class LimbRoutines {
    LimbRoutines() {}

    public static LimbRoutines generate(Radix radix) {
        try {
            return MethodHandles.lookup()
                    .defineHiddenClass(classFile(radix), true)
                    .lookupClass()
                    .asSubclass(LimbRoutines.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("could not load the arithmetic generated for " + radix.modulus(), e);
        }
    }

    static byte[] classFile(Radix radix) {
        return BytecodePrinter.subclass(
                LimbRoutines.class,
                Map.of(
                        "add",
                        ColumnSums.add(radix),
                        "subtract",
                        ColumnSums.subtract(radix),
                        "addPairs",
                        ColumnSums.onPairs(radix, Step.Op.ADD),
                        "subtractPairs",
                        ColumnSums.onPairs(radix, Step.Op.SUBTRACT),
                        "multiply",
                        ColumnSums.multiply(radix),
                        "square",
                        ColumnSums.square(radix)));
    }

    public abstract void add(long[] result, long[] a, long[] b);

    public abstract void subtract(long[] result, long[] a, long[] b);

    /** On arrays that hold two numbers each. */
    public abstract void addPairs(long[] result, long[] a, long[] b);

    public abstract void subtractPairs(long[] result, long[] a, long[] b);

    /** a·b/R, under 2p. */
    public abstract void multiply(long[] result, long[] a, long[] b);

    /** a²/R, under 2p. */
    public abstract void square(long[] result, long[] a);
}

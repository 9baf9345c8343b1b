package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * An extension of a field under 2^31, with each coefficient of a block's elements in a plane of {@link Pairs}. The planes are a fixed
 * distance apart, so lanes read a coefficient of many elements as it lies. Behind them, a block has room for its elements as a vector holds them.
 */
public final class Planes extends RowArithmetic implements Packing {
    /** The most elements in a block. */
    public static final int CAPACITY = 1 << 11;

    /** A cache line more than the pairs take, so that the planes fall in different sets of the cache. */
    private static final int PLANE_WORDS = CAPACITY / 2 + 8;

    private final Pairs pairs;
    private final int degree;

    Planes(FieldType type, Pairs pairs) {
        super(type);
        this.pairs = pairs;
        degree = type.degree();
    }

    @Override
    public RowArithmetic arithmetic() {
        return this;
    }

    @Override
    public int perRow() {
        return pairs.perRow();
    }

    @Override
    public boolean isAsInVectors() {
        return false;
    }

    @Override
    public int lanes() {
        return pairs.lanes();
    }

    @Override
    public Rows block(int elements) {
        return new Rows(new long[2 * degree * PLANE_WORDS], 0, 1);
    }

    @Override
    public Rows uniform(long[] element) {
        Rows row = new Rows(new long[(degree - 1) * PLANE_WORDS + 1], 0, 0);
        new Rows(row.words(), 0, PLANE_WORDS).setAll(degree, new Rows(element, 0, 1), 1);
        return spread(1, row);
    }

    @Override
    public void load(MemorySegment memory, long first, int count, Rows block, int at) {
        pairs.loadColumns(memory, first * degree, count, new Line(block, at, 2 * PLANE_WORDS), interleaved(block));
    }

    @Override
    public void store(MemorySegment memory, long first, int count, Rows block) {
        pairs.storeColumns(memory, first * degree, count, new Line(block, 0, 2 * PLANE_WORDS), interleaved(block));
    }

    @Override
    public void copy(int count, Line target, Line source) {
        for (int k = 0; k < degree; k++) {
            pairs.copy(count, plane(target, k), plane(source, k));
        }
    }

    @Override
    public void transpose(int height, int width, Line target, Line source) {
        for (int k = 0; k < degree; k++) {
            pairs.transpose(height, width, plane(target, k), plane(source, k));
        }
    }

    @Override
    public Rows spread(int count, Rows elements) {
        for (int k = 0; k < degree; k++) {
            pairs.spread(count, elements.skip(k * PLANE_WORDS));
        }
        return elements;
    }

    @Override
    public boolean isZero(Rows block, int index) {
        int k = 0;
        while (k < degree && pairs.isZero(block.skip(k * PLANE_WORDS), index)) {
            k++;
        }
        return k == degree;
    }

    @Override
    public void unpack(int count, Rows elements, Line source) {
        for (int k = 0; k < degree; k++) {
            pairs.copy(count, new Line(elements.skip(k), 0, 2 * elements.step()), plane(source, k));
        }
    }

    @Override
    public void pack(int count, Line target, Rows elements) {
        for (int k = 0; k < degree; k++) {
            pairs.copy(count, plane(target, k), new Line(elements.skip(k), 0, 2 * elements.step()));
        }
    }

    @Override
    Routine print(Formula formula, Layout layout) {
        Layout lowered = layout.lowered(degree);
        UnaryOperator<List<Layout.Place>> apart = places -> places.stream()
                .map(place -> new Layout.Place(place.operand(), place.offset() * PLANE_WORDS))
                .toList();
        return pairs.print(
                formula.lowered(), new Layout(apart.apply(lowered.inputs()), apart.apply(lowered.outputs())));
    }

    private Line interleaved(Rows block) {
        return new Line(new Rows(block.words(), degree * PLANE_WORDS, 1), 0, degree);
    }

    private static Line plane(Line line, int coefficient) {
        return line.shifted(2 * coefficient * PLANE_WORDS);
    }
}

package io.fieldforge.internal.backend.cpu.vectors;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.field.Packing.Line;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.backend.PolynomialOps;
import io.fieldforge.internal.backend.cpu.Elements;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.HostField;

/** {@link PolynomialOps#evaluateParts}. Lanes take many points if there are many, and otherwise many coefficients. */
public final class Horner {
    private static final int BLOCK_SCALE = 2;
    /** A tile gains more from the rows that it has room for than it loses in the cache. */
    private static final int TILE_SCALE = 4;
    /** The coefficients of each row that a tile takes at a time. More would leave room for too few rows. */
    private static final int TILE_WIDTH = 64;
    /** So many coefficients fill the lanes well on their own, and hide the work that each point then takes. */
    private static final int LONG_ROW = 1 << 13;

    /** The fewest points or coefficients that are taken side by side. */
    private static final int MIN_WIDTH = 32;

    private final Field field;
    private final Blocks blocks;
    private final Span coefficients;
    private final long length;
    private final long step;
    private final Span points;

    public Horner(Field field, Span coefficients, long length, long step, Span points) {
        this.field = field;
        blocks = new Blocks(
                field, Math.max(coefficients.length(), points.length()), step == 0 ? BLOCK_SCALE : TILE_SCALE);
        this.coefficients = coefficients;
        this.length = length;
        this.step = step;
        this.points = points;
    }

    public void run(Span out, long parts) {
        long share = Math.ceilDiv(length, parts);
        boolean hasManyPoints = parts == 1 && points.length() >= MIN_WIDTH && length < LONG_ROW;
        // Where points go side by side, a task needs enough of them to repay each coefficient's call.
        blocks.inParallel(out.length(), hasManyPoints ? Math.min(share, TILE_WIDTH) : share, (from, to) -> {
            boolean takesPoints = hasManyPoints && (to - from >= MIN_WIDTH || length <= TILE_WIDTH);
            if (takesPoints && step == 0) {
                oneAtMany(out, from, to);
            } else if (takesPoints && step == length) {
                eachAtItsOwn(out, from, to);
            } else {
                Rows sums = blocks.allocate();
                Rows x = blocks.allocate();
                for (long part = from; part < to; part++) {
                    long first = part % parts * share;
                    FieldElement point = HostField.of(field)
                            .element(Elements.of(blocks.field, points)
                                    .get(part / parts, 1)
                                    .words());
                    Rows value =
                            atOne(part / parts * step + first, Math.clamp(length - first, 0, share), point, sums, x);
                    blocks.field.multiply(1, value, value, HostField.of(field).row(point.pow(first)));
                    Elements.of(blocks.field, out).store(part, 1, value);
                }
            }
        });
    }

    private void oneAtMany(Span out, long from, long to) {
        Rows x = blocks.allocate();
        Rows values = blocks.allocate();
        Rows coefficient = blocks.allocate();
        Rows zero = blocks.uniform(field.zero());
        for (long first = from; first < to; first += blocks.capacity) {
            int count = (int) Math.min(blocks.capacity, to - first);
            blocks.load(points, first, count, x);
            blocks.fill(values, 0, count, length == 0 ? zero : blocks.uniform(coefficients, length - 1, coefficient));
            for (long k = length - 2; k >= 0; k--) {
                blocks.run(Recipe.MULTIPLY_ADD, count, values, values, x, blocks.uniform(coefficients, k, coefficient));
            }
            blocks.store(out, first, count, values);
        }
    }

    private void eachAtItsOwn(Span out, long from, long to) {
        int lines = (int) Math.min(length, Math.min(TILE_WIDTH, Tile.mostLines(blocks)));
        Tile tile = new Tile(blocks, lines);
        Rows x = blocks.allocate();
        Rows values = blocks.allocate();
        for (long first = from; first < to; first += tile.height) {
            int count = (int) Math.min(tile.height, to - first);
            blocks.load(points, first, count, x);
            for (long end = length; end > 0; end -= lines) {
                int width = (int) Math.min(end, lines);
                tile.loadColumns(coefficients, first, count, length, end - width, width);
                if (end == length) {
                    blocks.packing.copy(count, Line.of(values), Line.of(tile.line(--width)));
                }
                while (width > 0) {
                    blocks.run(Recipe.MULTIPLY_ADD, count, values, values, x, tile.line(--width));
                }
            }
            blocks.store(out, first, count, values);
        }
    }

    /** Place j takes coefficients j, j + width, and so on, in point^width. Then the places are coefficients themselves. */
    private Rows atOne(long first, long count, FieldElement point, Rows sums, Rows x) {
        int width = Math.clamp(Long.highestOneBit(2 * (long) Math.sqrt((double) count)), MIN_WIDTH, blocks.capacity);
        long top = count == 0 ? 0 : (count - 1) / width * width;
        blocks.load(coefficients, count == 0 ? 0 : first + top, (int) (count - top), sums);
        if (top > 0) {
            Rows leap = blocks.uniform(point.pow(width));
            blocks.fill(sums, (int) (count - top), width, blocks.uniform(field.zero()));
            for (long at = top - width; at >= 0; at -= width) {
                blocks.run(
                        Recipe.MULTIPLY_ADD, width, sums, sums, leap, blocks.load(coefficients, first + at, width, x));
            }
        }
        int used = (int) Math.min(count, width);
        Rows value = blocks.field.rows(1).repeat(0);
        blocks.field.multiplyAdd(
                used,
                value,
                value,
                HostField.of(field).row(point),
                blocks.unpack(sums, 0, used).reversed(used));
        return value;
    }
}

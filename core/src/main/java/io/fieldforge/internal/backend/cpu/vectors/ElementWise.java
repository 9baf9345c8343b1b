package io.fieldforge.internal.backend.cpu.vectors;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.FieldOps.Operation;
import io.fieldforge.internal.backend.cpu.Elements;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.HostField;
import java.util.ArrayList;
import java.util.List;

/** Work in which each result depends on the elements at its own index. {@link FieldOps} says what each method does. */
public record ElementWise(Field field) {

    public void combine(Operation operation, Span out, Span a, Span b) {
        if (field.degree() > 1 && operation != Operation.MULTIPLY) {
            ofCoefficients().combine(operation, coefficients(out), coefficients(a), coefficients(b));
            return;
        }
        map(new Blocks(field, out.length(), 1), recipeOf(operation), out, new Source.Vector(a), new Source.Vector(b));
    }

    /** A block of b is loaded once, for all of a. */
    public void outer(Span out, Span a, Span b) {
        Blocks blocks = new Blocks(field, b.length(), 1);
        blocks.inParallel(Math.ceilDiv(b.length(), blocks.capacity) * a.length(), blocks.capacity, (from, to) -> {
            Rows x = blocks.allocate();
            Rows y = blocks.allocate();
            Rows factor = blocks.allocate();
            for (long task = from; task < to; task++) {
                long row = task % a.length();
                long first = task / a.length() * blocks.capacity;
                int count = (int) Math.min(blocks.capacity, b.length() - first);
                if (task == from || row == 0) {
                    blocks.load(b, first, count, y);
                }
                Rows scale = blocks.uniform(a, row, factor);
                Source.Vector target = new Source.Vector(out.slice(row * b.length() + first, count));
                if (blocks.runInPlace(
                                Recipe.MULTIPLY,
                                0,
                                count,
                                List.of(target, new Source.Block(y), new Source.Block(scale)))
                        < count) {
                    blocks.run(Recipe.MULTIPLY, count, x, y, scale);
                    blocks.store(target.span(), 0, count, x);
                }
            }
        });
    }

    public void affine(Span out, Span a, FieldElement scale, FieldElement shift) {

        if (field.degree() > 1 && shift.isZero() && isInPrimeField(scale)) {
            ofCoefficients()
                    .affine(
                            coefficients(out),
                            coefficients(a),
                            scale.coefficients().getFirst(),
                            field.primeField().zero());
            return;
        }
        Blocks blocks = new Blocks(field, out.length(), 1);
        Source x = new Source.Vector(a);
        Source factor = new Source.Block(blocks.uniform(scale));
        Source addend = new Source.Block(blocks.uniform(shift));
        if (scale.isOne()) {
            map(blocks, Recipe.ADD, out, x, addend);
        } else if (scale.neg().isOne()) {
            map(blocks, Recipe.SUBTRACT, out, addend, x);
        } else if (shift.isZero()) {
            map(blocks, Recipe.MULTIPLY, out, x, factor);
        } else {
            map(blocks, Recipe.MULTIPLY_ADD, out, x, factor, addend);
        }
    }

    public void addScaled(Span out, Span a, Span b, FieldElement scale) {
        if (field.degree() > 1 && isInPrimeField(scale)) {
            ofCoefficients()
                    .addScaled(
                            coefficients(out),
                            coefficients(a),
                            coefficients(b),
                            scale.coefficients().getFirst());
            return;
        }
        Blocks blocks = new Blocks(field, out.length(), 1);
        Source factor = new Source.Block(blocks.uniform(scale));
        map(blocks, Recipe.MULTIPLY_ADD, out, new Source.Vector(b), factor, new Source.Vector(a));
    }

    public void powers(Span out, FieldElement start, FieldElement ratio) {
        Blocks blocks = new Blocks(field, out.length(), 1);
        HostField host = HostField.of(field);
        blocks.inParallel(out.length(), 1, (from, to) -> {
            int width = (int) Math.min(blocks.capacity, to - from);
            Rows firstPowers = blocks.field.rows(width);
            blocks.field.powers(width, firstPowers, host.words(start.mul(ratio.pow(from))), host.words(ratio));
            Elements.of(blocks.field, out).store(from, width, firstPowers);
            if (from + width < to) {
                Rows block = blocks.load(out, from, width, blocks.allocate());
                Rows leap = blocks.uniform(ratio.pow(width));
                for (long first = from + width; first < to; first += width) {
                    blocks.run(Recipe.MULTIPLY, width, block, block, leap);
                    blocks.store(out, first, (int) Math.min(width, to - first), block);
                }
            }
        });
    }

    /** For MULTIPLY_ADD, the caller has multiplied already. */
    static Recipe recipeOf(Operation operation) {
        return switch (operation) {
            case ADD, MULTIPLY_ADD -> Recipe.ADD;
            case SUBTRACT -> Recipe.SUBTRACT;
            case MULTIPLY -> Recipe.MULTIPLY;
        };
    }

    /** What cannot run in place goes through blocks. */
    private static void map(Blocks blocks, Recipe recipe, Span out, Source... sources) {
        List<Source> operands = new ArrayList<>(List.of(sources));
        operands.addFirst(new Source.Vector(out));
        blocks.inParallel(out.length(), 1, (from, to) -> {
            List<Rows> scratch = new ArrayList<>();
            for (long first = from, count; first < to; first += count) {
                count = blocks.runInPlace(recipe, first, to, operands);
                if (count == 0) {
                    count = Math.min(blocks.capacity, to - first);
                    blocks.store(
                            out, first, (int) count, onCopies(blocks, recipe, first, (int) count, sources, scratch));
                }
            }
        });
    }

    /** Returns the results. Each vector among the sources gets a block of the scratch, which grows as needed. */
    private static Rows onCopies(
            Blocks blocks, Recipe recipe, long first, int count, Source[] sources, List<Rows> scratch) {
        Rows[] rows = new Rows[sources.length];
        for (int i = 0, used = 0; i < sources.length; i++) {
            rows[i] = switch (sources[i]) {
                case Source.Block(Rows block) -> block;
                case Source.Vector(Span span) -> {
                    if (used == scratch.size()) {
                        scratch.add(blocks.allocate());
                    }
                    yield blocks.loadCyclic(span, first, count, scratch.get(used++));
                }
            };
        }
        blocks.run(recipe, count, scratch.getFirst(), rows[0], rows[1], rows[rows.length - 1]);
        return scratch.getFirst();
    }

    private ElementWise ofCoefficients() {
        return new ElementWise(field.primeField());
    }

    private Span coefficients(Span elements) {
        return elements.split(elements.itemBytes() / field.degree());
    }

    private static boolean isInPrimeField(FieldElement element) {
        return element.coefficients().stream().skip(1).allMatch(FieldElement::isZero);
    }
}

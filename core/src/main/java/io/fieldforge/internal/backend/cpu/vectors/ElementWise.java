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

/** Work in which each result depends on the elements at its own index. {@link FieldOps} says what each method does. */
public record ElementWise(Field field) {
    private interface Body {
        void run(long first, int count, Rows x, Rows y);
    }

    public void combine(Operation operation, Span out, Span a, Span b) {
        if (field.degree() > 1 && operation != Operation.MULTIPLY) {
            ofCoefficients().combine(operation, coefficients(out), coefficients(a), coefficients(b));
            return;
        }
        Blocks blocks = new Blocks(field, out.length(), 1);
        Recipe recipe = recipeOf(operation);
        map(
                blocks,
                out,
                a,
                (first, count, x, y) -> blocks.run(recipe, count, x, x, blocks.loadCyclic(b, first, count, y)));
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
                blocks.run(Recipe.MULTIPLY, count, x, y, blocks.uniform(a, row, factor));
                blocks.store(out, row * b.length() + first, count, x);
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
        Rows factor = blocks.uniform(scale);
        Rows addend = blocks.uniform(shift);
        if (scale.isOne()) {
            map(blocks, out, a, (_, count, x, _) -> blocks.run(Recipe.ADD, count, x, x, addend));
        } else if (scale.neg().isOne()) {
            map(blocks, out, a, (_, count, x, _) -> blocks.run(Recipe.SUBTRACT, count, x, addend, x));
        } else if (shift.isZero()) {
            map(blocks, out, a, (_, count, x, _) -> blocks.run(Recipe.MULTIPLY, count, x, x, factor));
        } else {
            map(blocks, out, a, (_, count, x, _) -> blocks.run(Recipe.MULTIPLY_ADD, count, x, x, factor, addend));
        }
    }

    public void addScaled(Span out, Span a, Span b, FieldElement scale) {
        Blocks blocks = new Blocks(field, out.length(), 1);
        Rows factor = blocks.uniform(scale);
        map(
                blocks,
                out,
                a,
                (first, count, x, y) ->
                        blocks.run(Recipe.MULTIPLY_ADD, count, x, blocks.load(b, first, count, y), factor, x));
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

    static FieldElement identity(Field field, Operation operation) {
        return operation == Operation.MULTIPLY ? field.one() : field.zero();
    }

    /** Runs the body on each block of a, which it gets and changes as x, and writes the results to out. */
    private static void map(Blocks blocks, Span out, Span a, Body body) {
        blocks.inParallel(out.length(), 1, (from, to) -> {
            Rows x = blocks.allocate();
            Rows y = blocks.allocate();
            for (long first = from; first < to; first += blocks.capacity) {
                int count = (int) Math.min(blocks.capacity, to - first);
                body.run(first, count, blocks.load(a, first, count, x), y);
                blocks.store(out, first, count, x);
            }
        });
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

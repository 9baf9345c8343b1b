package io.fieldforge.internal.backend;

import io.fieldforge.internal.driver.Span;

/** Chooses and builds the tables of multiples that shorten MSMs on fixed bases. */
public record MsmTables(PointOps ops) {
    /** A digit refers to its base in 31 bits. */
    public static final long MAX_ADDRESSED_POINTS = Integer.MAX_VALUE;

    /** An addition on affine bases takes about 8.5 products' time at best, and one in Edwards form 7.5. */
    private static final double EDWARDS_ADVANTAGE = 1.1;

    /** The table for {@code length} bases that serves MSMs of {@code terms} best. One copy of the points always fits. */
    public MsmJob.Table choose(long length, long terms, long mostBytes) {
        MsmJob.Table affine = choose(MsmJob.Form.AFFINE, length, terms, mostBytes);
        if (ops.edwards().isEmpty()) {
            return affine;
        }
        MsmJob.Table edwards = choose(MsmJob.Form.EDWARDS, length, terms, mostBytes);
        boolean pays = edwards.copies() > 1
                && !edwards.holdsDigits()
                && cost(edwards, terms) <= EDWARDS_ADVANTAGE * cost(affine, terms);
        return pays ? edwards : affine;
    }

    /** Writes the copies of a table of the given points. */
    public void tabulate(Span out, Span points, MsmJob.Table table) {
        switch (table.form()) {
            case AFFINE -> tabulateAffine(out, points, table);
            case EDWARDS -> tabulateEdwards(out, points, table);
        }
    }

    private void tabulateAffine(Span out, Span points, MsmJob.Table table) {
        long length = points.length();
        long block = table.copies() * length;
        ops.stream.copy(out.slice(0, length), points);
        for (long from = length; from < block; from += length) {
            ops.shift(out.slice(from, length), out.slice(from - length, length), table.spacing());
        }
        for (long from = block; from < out.length(); from += block) {
            ops.combine(
                    FieldOps.Operation.ADD,
                    out.slice(from, block),
                    out.slice(from - block, block),
                    out.slice(0, block));
        }
    }

    private void tabulateEdwards(Span out, Span points, MsmJob.Table table) {
        PointOps.EdwardsMap map = ops.edwards().orElseThrow();
        long length = points.length();
        map.convert(out.slice(0, length), points);
        try (Workspace temporary = ops.stream.workspace()) {
            Span shifted = temporary.like(points);
            for (int copy = 1; copy < table.copies(); copy++) {
                ops.shift(shifted, copy == 1 ? points : shifted, table.spacing());
                map.convert(out.slice(copy * length, length), shifted);
            }
        }
    }

    private MsmJob.Table choose(MsmJob.Form form, long length, long terms, long mostBytes) {
        long copies = Math.min(mostBytes / form.bytes(ops.curve), MAX_ADDRESSED_POINTS) / Math.max(1, length);
        return MsmPlan.chooseTable(terms, bits(), copies, length, form, ops.bucketCost(form));
    }

    private double cost(MsmJob.Table table, long terms) {
        double bucketCost = ops.bucketCost(table.form());
        return MsmPlan.choose(terms, bits(), table, bucketCost).cost(terms, bucketCost);
    }

    /** Of a scalar's magnitude. */
    private int bits() {
        return ops.curve.scalarField().bits() - 1;
    }
}

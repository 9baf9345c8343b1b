package io.fieldforge.backend.cpu;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.internal.Representation;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.backend.Lane;
import io.fieldforge.backend.NttPass;
import io.fieldforge.backend.PolynomialOps;
import io.fieldforge.driver.Span;
import io.fieldforge.runtime.Workers;
import java.math.BigInteger;
import java.util.List;

final class CpuPolynomialOps extends PolynomialOps {
    /** A tile of 256-bit elements then takes about 240 KiB unpacked, and stays in the second-level cache. */
    private static final int LOG_TILE = 12;

    /** Short work takes smaller tiles, so that every thread gets some. */
    private static final int MIN_LOG_TILE = 9;

    private final FieldArithmetic f;

    CpuPolynomialOps(Lane lane, Field field) {
        super(lane, field);
        f = Representation.host().arithmetic(field);
    }

    @Override
    public void convolve(Span out, Span a, Span b, long rows) {
        Elements target = new Elements(f, out);
        Elements left = new Elements(f, a);
        Elements right = new Elements(f, b);
        long leftLength = a.length() / rows;
        long rightLength = b.length() / rows;
        long length = out.length() / rows;
        Loops.forEach(f, out.length(), Loops.grain(Math.min(leftLength, rightLength)), (index, x, y) -> {
            long row = index / length;
            long degree = index % length;
            long[] sum = f.element();
            for (long i = Math.max(0, degree - rightLength + 1); i <= Math.min(degree, leftLength - 1); i++) {
                f.mul(x, left.get(row * leftLength + i, x), right.get(row * rightLength + degree - i, y));
                f.add(sum, sum, x);
            }
            target.set(index, sum);
        });
    }

    @Override
    public void fold(Span out, Span a, FieldElement point, boolean adjacent) {
        Elements target = new Elements(f, out);
        Elements source = new Elements(f, a);
        long[] at = limbs(point);
        Loops.forEach(f, out.length(), Loops.GRAIN, (i, x, y) -> {
            foldPair(x, y, source, i, at, adjacent);
            target.set(i, x);
        });
    }

    @Override
    protected int logTile(long length) {
        return Math.clamp(
                Long.numberOfTrailingZeros(Long.highestOneBit(Math.ceilDiv(length, 2L * Workers.THREADS))),
                MIN_LOG_TILE,
                LOG_TILE);
    }

    @Override
    protected void nttPass(NttPass pass, Span out, Span in, Span twiddles, Scaling before, Scaling after) {
        lane.step(
                "ntt_pass",
                () -> Workers.forRange(pass.tiles(in.length()), 1, (from, to) -> {
                    NttTile tile = new NttTile(field, pass, in.length());
                    for (long index = from; index < to; index++) {
                        tile.load(index, in, before);
                        tile.transform(index, twiddles);
                        tile.store(index, out, after);
                    }
                }));
    }

    @Override
    protected void evaluateParts(Span out, Span coefficients, long length, long step, Span points, long parts) {
        Elements target = new Elements(f, out);
        Elements source = new Elements(f, coefficients);
        Elements arguments = new Elements(f, points);
        long share = Math.ceilDiv(length, parts);
        Loops.forEach(f, out.length(), Loops.grain(share), (part, x, point) -> {
            long first = part % parts * share;
            long[] value = f.element();
            arguments.get(part / parts, point);
            for (long i = Math.min(length, first + share) - 1; i >= first; i--) {
                f.mul(value, value, point);
                f.add(value, value, source.get(part / parts * step + i, x));
            }
            f.pow(point, point, BigInteger.valueOf(first));
            f.mul(value, value, point);
            target.set(part, value);
        });
    }

    @Override
    protected long roundPartCount(long pairs) {
        return Math.min(pairs, 2L * lane.backend().parallelism());
    }

    @Override
    protected void roundParts(Span out, Round round, long parts) {
        long share = Math.ceilDiv(round.pairs(), parts);
        Workers.forRange(parts, Loops.grain(share), (from, to) -> {
            for (long part = from; part < to; part++) {
                long[][] sums = roundSums(round, part * share, Math.min(round.pairs(), (part + 1) * share));
                for (int point = 0; point < sums.length; point++) {
                    new Elements(f, out).set(point * parts + part, sums[point]);
                }
            }
        });
    }

    private long[][] roundSums(Round round, long from, long to) {
        List<Elements> tables =
                round.tables().stream().map(table -> new Elements(f, table)).toList();
        Elements folded = new Elements(f, round.folded());
        long[] challenge = round.challenge() == null ? null : limbs(round.challenge());
        long[][] values = f.elements(tables.size());
        long[][] slopes = f.elements(tables.size());
        long[][] sums = f.elements(round.degree() + 1);
        long[] scratch = f.element();
        long pairs = round.pairs();
        for (long pair = from; pair < to; pair++) {
            long low = round.adjacent() ? 2 * pair : pair;
            long high = low + (round.adjacent() ? 1 : pairs);
            for (int t = 0; t < values.length; t++) {
                if (challenge == null) {
                    tables.get(t).get(low, values[t]);
                    tables.get(t).get(high, slopes[t]);
                } else {
                    foldPair(values[t], scratch, tables.get(t), low, challenge, round.adjacent());
                    foldPair(slopes[t], scratch, tables.get(t), high, challenge, round.adjacent());
                    folded.set(2 * pairs * t + low, values[t]);
                    folded.set(2 * pairs * t + high, slopes[t]);
                }
                f.sub(slopes[t], slopes[t], values[t]);
            }
            for (int point = 0; point < sums.length; point++) {
                if (point != 1 || !round.skipsOne()) {
                    addTerms(sums[point], round.terms(), values, scratch);
                }
                for (int t = 0; t < values.length; t++) {
                    f.add(values[t], values[t], slopes[t]);
                }
            }
        }
        return sums;
    }

    private void addTerms(long[] sum, List<Term> terms, long[][] values, long[] product) {
        for (Term term : terms) {
            f.copy(product, values[term.factors().getFirst()]);
            for (int i = 1; i < term.factors().size(); i++) {
                f.mul(product, product, values[term.factors().get(i)]);
            }
            if (!term.weight().isOne()) {
                f.mul(product, product, limbs(term.weight()));
            }
            f.add(sum, sum, product);
        }
    }

    private void foldPair(long[] result, long[] scratch, Elements table, long pair, long[] point, boolean adjacent) {
        table.get(adjacent ? 2 * pair : pair, result);
        f.sub(scratch, table.get(adjacent ? 2 * pair + 1 : pair + table.length() / 2, scratch), result);
        f.mul(scratch, scratch, point);
        f.add(result, result, scratch);
    }

    private long[] limbs(FieldElement element) {
        return Representation.host().limbs(field, element);
    }
}

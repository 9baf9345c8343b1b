package io.fieldforge.internal.backend;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.internal.driver.Span;
import java.util.List;

/**
 * A batch of MSMs. Row r pairs its {@code terms} scalars with the bases from ((firstGroup + r) mod groups)·terms on.
 *
 * @param bases from the first base to the end of the last copy of the table
 */
public record MsmJob(Span bases, Table table, long groups, long firstGroup, Span scalars, long rows, long terms) {
    /**
     * Copy t holds each base times 2^(t·spacing), and starts t·stride points after the first. If the table {@code holdsDigits},
     * all copies follow again times 2, times 3, and so on up to 2^(spacing − 1), so that an MSM is a plain sum.
     */
    public record Table(int copies, int spacing, long stride, boolean holdsDigits, Form form) {
        public static final Table NONE = new Table(1, 0, 0, false, Form.AFFINE);

        public long allCopies() {
            return holdsDigits ? (long) copies << (spacing - 1) : copies;
        }
    }

    /** How each base is stored. */
    public enum Form {
        AFFINE(2),
        /** As a point of the curve's twisted Edwards form, which takes fewer products to add. */
        EDWARDS(3);

        private final int coordinates;

        Form(int coordinates) {
            this.coordinates = coordinates;
        }

        public int bytes(Curve curve) {
            return coordinates * curve.baseField().byteLength(Encoding.MONTGOMERY);
        }
    }

    /** One MSM, with no table. */
    public static MsmJob single(Span bases, Span scalars) {
        return new MsmJob(bases, Table.NONE, 1, 0, scalars, 1, scalars.length());
    }

    /** The job in two halves: by rows, or by terms if it has one row. */
    public List<MsmJob> halves() {
        if (rows > 1) {
            return List.of(withRows(0, rows / 2), withRows(rows / 2, rows - rows / 2));
        }
        return List.of(withTerms(0, terms / 2), withTerms(terms / 2, terms - terms / 2));
    }

    /** The index in {@code bases} of a row's first base. */
    public long firstBase(long row) {
        return (firstGroup + row) % groups * terms;
    }

    private MsmJob withRows(long from, long count) {
        return new MsmJob(
                bases,
                table,
                groups,
                (firstGroup + from) % groups,
                scalars.slice(from * terms, count * terms),
                count,
                terms);
    }

    private MsmJob withTerms(long from, long count) {
        return new MsmJob(bases.from(firstBase(0) + from), table, 1, 0, scalars.slice(from, count), 1, count);
    }
}

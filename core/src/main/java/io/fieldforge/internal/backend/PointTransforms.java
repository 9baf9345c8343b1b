package io.fieldforge.internal.backend;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.driver.Span;
import java.util.function.Consumer;

/** FFTs of rows of points, on one domain. No output overlaps an input. */
public final class PointTransforms {
    private final DeviceStream stream;
    private final PointOps points;
    private final Domain domain;
    private final Field field;
    private final int scalarBytes;

    public PointTransforms(DeviceStream stream, Curve curve, Domain domain) {
        this.stream = stream;
        this.points = stream.curve(curve);
        this.domain = domain;
        this.field = domain.field();
        this.scalarBytes = field.byteLength(Encoding.MONTGOMERY);
    }

    public void fft(Span out, Span in, Transform transform) {
        points.expectFft();
        try (Workspace temporary = stream.workspace()) {
            Span work = temporary.like(in);
            toNaturalOrder(work, in, transform.in());
            if (!transform.isInverse()) {
                scale(work, transform, Transform.Order.NATURAL);
                stages(work, transform.root());
            } else if (transform.ratio().isOne()) {
                Span factor = temporary.allocate(1, scalarBytes);
                stream.field(field).powers(factor, transform.scale(), field.one());
                withTwiddles(transform.root(), twiddles -> points.scaledFft(work, domain.logSize(), twiddles, factor));
            } else {
                stages(work, transform.root());
                scale(work, transform, Transform.Order.REVERSED);
            }
            // The stages leave bit-reversed order.
            if (transform.out() == Transform.Order.REVERSED) {
                stream.copy(out, work);
            } else {
                toNaturalOrder(out, work, Transform.Order.REVERSED);
            }
        }
    }

    /** A cyclic convolution by two FFTs. */
    void convolve(Span out, Span in, Span taps) {
        points.expectFft();
        long size = domain.size();
        try (Workspace temporary = stream.workspace()) {
            Span spectrum = temporary.like(taps);
            stream.polynomials(field)
                    .ntt(
                            spectrum,
                            taps,
                            new Transform(
                                    domain, Transform.Way.FORWARD, Transform.Order.NATURAL, Transform.Order.REVERSED));
            stream.field(field).affine(spectrum, spectrum, field.element(size).inverse(), field.zero());
            Span work = temporary.copyOf(in);
            stages(work, domain.root());
            points.scale(work, work, spectrum);
            toNaturalOrder(out, work, Transform.Order.REVERSED);
            stages(out, domain.root().inverse());
            toNaturalOrder(work, out, Transform.Order.REVERSED);
            stream.copy(out, work);
        }
    }

    /** Natural order to bit-reversed order, in place. */
    private void stages(Span work, FieldElement root) {
        withTwiddles(root, twiddles -> points.fft(work, work, domain.logSize(), twiddles));
    }

    /** One point is its own transform. */
    private void withTwiddles(FieldElement root, Consumer<Span> stages) {
        if (domain.size() > 1) {
            try (TwiddleCache.Lease twiddles =
                    stream.backend().twiddles().lease(stream, root, domain.logSize(), scalarBytes)) {
                stages.accept(twiddles.table());
            }
        }
    }

    private void scale(Span work, Transform transform, Transform.Order order) {
        FieldElement constant = transform.scale();
        FieldElement ratio = transform.ratio();
        if (constant.isOne() && ratio.isOne()) {
            return;
        }
        try (Workspace temporary = stream.workspace()) {
            Span powers = temporary.allocate(domain.size(), scalarBytes);
            Span factors = temporary.like(powers);
            stream.field(field).powers(powers, constant, ratio);
            toNaturalOrder(factors, powers, order);
            points.scale(work, work, factors);
        }
    }

    /** Reversal undoes itself, so this also leads from natural order to the given one. */
    private void toNaturalOrder(Span out, Span in, Transform.Order order) {
        if (order == Transform.Order.REVERSED) {
            stream.moves().bitReverse(out, in, domain.logSize());
        } else {
            stream.copy(out, in);
        }
    }
}

package io.fieldforge.algebra.internal;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Point;
import io.fieldforge.arithmetic.CurveModel;
import java.lang.invoke.VarHandle;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** As {@link HostField}, for a curve and its points. */
public final class HostCurve {
    private static final VarHandle OF_CURVE = HostField.privateField(Curve.class, "host", HostCurve.class);

    private final Supplier<CurveModel> generate;
    private final Function<Point, long[]> unwrap;
    private final Function<long[], Point> wrap;
    private volatile @Nullable CurveModel model;

    public HostCurve(Supplier<CurveModel> generate, Function<Point, long[]> unwrap, Function<long[], Point> wrap) {
        this.generate = generate;
        this.unwrap = unwrap;
        this.wrap = wrap;
    }

    public static HostCurve of(Curve curve) {
        return (HostCurve) OF_CURVE.get(curve);
    }

    /** Made on first use, as finding the endomorphism takes a scalar multiplication. */
    public CurveModel model() {
        CurveModel known = model;
        if (known == null) {
            known = generate.get();
            model = known;
        }
        return known;
    }

    /** Throws if the point is on another curve. */
    public long[] words(Point point) {
        return unwrap.apply(point);
    }

    /** The words must be those of a point of the subgroup. */
    public Point point(long[] words) {
        return wrap.apply(words);
    }
}

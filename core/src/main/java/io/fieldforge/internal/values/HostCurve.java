package io.fieldforge.internal.values;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Point;
import io.fieldforge.internal.arithmetic.curve.CurveModel;
import io.fieldforge.internal.arithmetic.hashing.CurveMaps;
import org.jspecify.annotations.Nullable;

/** As {@link HostField}, for a curve and its points. */
public final class HostCurve {
    private final Owner curve;
    private volatile @Nullable CurveModel model;
    private volatile @Nullable CurveMaps maps;

    /** A curve's superclass, which keeps its words out of its public members. */
    public abstract static class Owner {
        private final HostCurve host = new HostCurve(this);

        protected abstract CurveModel generateModel();

        protected abstract long[] wordsOf(Point point);

        protected abstract Point pointOf(long[] words);
    }

    private HostCurve(Owner curve) {
        this.curve = curve;
    }

    public static HostCurve of(Owner curve) {
        return curve.host;
    }

    /** Made on first use, as finding the endomorphism takes a scalar multiplication. */
    public CurveModel model() {
        CurveModel known = model;
        if (known == null) {
            known = curve.generateModel();
            model = known;
        }
        return known;
    }

    /** Made on first use. Throws if the curve's cofactor cannot be found. */
    public CurveMaps maps() {
        CurveMaps known = maps;
        if (known == null) {
            known = new CurveMaps((Curve) curve);
            maps = known;
        }
        return known;
    }

    /** Throws if the point is on another curve. */
    public long[] words(Point point) {
        return curve.wordsOf(point);
    }

    /** The words must be those of a point of the subgroup. */
    public Point point(long[] words) {
        return curve.pointOf(words);
    }
}

package io.fieldforge.ethereum;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.CurvePoint;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.hash.HashToCurve;
import java.util.List;
import java.util.stream.Stream;

/** The precompiles of one curve, with its encoding in the EVM. */
record CurveCalls(Curve curve, Encoding encoding) {
    int pointBytes() {
        return curve.byteLength(encoding);
    }

    /** Both EIPs take points outside the subgroup here, and only here. */
    byte[] add(CallData input) {
        CurvePoint first = CurvePoint.fromBytes(curve, input.next(pointBytes()), encoding);
        return first.add(CurvePoint.fromBytes(curve, input.next(pointBytes()), encoding))
                .toBytes(encoding);
    }

    byte[] mul(CallData input) {
        return curve.fromBytes(input.next(pointBytes()), encoding)
                .mul(nextScalar(input))
                .toBytes(encoding);
    }

    byte[] msm(CallData input) {
        List<byte[]> columns = input.columns(pointBytes(), CallData.WORD);
        List<Point> points = Host.points(curve, columns.getFirst(), encoding);
        CallData scalars = new CallData(columns.getLast());
        return curve.msm(
                        points,
                        Stream.generate(() -> nextScalar(scalars))
                                .limit(points.size())
                                .toList())
                .toBytes(encoding);
    }

    byte[] map(CallData input) {
        int length = curve.baseField().byteLength(encoding);
        return HashToCurve.map(
                        curve, curve.baseField().fromBytes(input.exactly(length).next(length), encoding))
                .toBytes(encoding);
    }

    /** Every point is checked, also one that is paired with infinity. */
    static byte[] pairingCheck(Pairing pairing, Encoding encoding, CallData input) {
        List<byte[]> columns =
                input.columns(pairing.g1().byteLength(encoding), pairing.g2().byteLength(encoding));
        return CallData.wordOf(pairing.product(
                        Host.points(pairing.g1(), columns.getFirst(), encoding),
                        Host.points(pairing.g2(), columns.getLast(), encoding))
                .isOne());
    }

    /** A scalar may be past the order. */
    private FieldElement nextScalar(CallData input) {
        return curve.scalarField().reduce(input.nextWord());
    }
}

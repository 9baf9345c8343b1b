package io.fieldforge.arithmetic;

import io.fieldforge.limb.Radix;
import java.util.Arrays;

/**
 * Modular division by Bernstein and Yang's division steps ("Fast constant-time gcd computation and modular
 * inversion"), in variable time: thirty steps on the low words give a 2×2 matrix, which is then applied to the whole
 * numbers. It holds d·denominator ≡ f·numerator and e·denominator ≡ g·numerator until g = 0 and f = ±1.
 */
final class DivisionSteps {
    private static final int BITS = 30;
    private static final int MASK = (1 << BITS) - 1;

    private final Radix radix;
    private final long[] modulus;
    private final long negatedInverse;

    DivisionSteps(Radix radix) {
        Radix signed =
                new Radix(radix.modulus(), BITS, Math.ceilDiv(radix.modulus().bitLength() + 2, BITS));
        this.radix = radix;
        this.modulus = signed.split(radix.modulus());
        this.negatedInverse = signed.negatedInverse();
    }

    /** Divides integers modulo p; zero if the denominator is zero. */
    void divide(long[] result, long[] numerator, long[] denominator) {
        long[] f = modulus.clone();
        long[] g = narrow(denominator);
        long[] d = new long[f.length];
        long[] e = narrow(numerator);
        int delta = 1;
        while (!isZero(g)) {
            long lowF = f[0];
            long lowG = g[0];
            long u = 1;
            long v = 0;
            long q = 0;
            long r = 1;
            for (int step = 0; step < BITS; step++) {
                long odd = -(lowG & 1);
                long swap = odd & (-delta >> 31);
                lowG += ((lowF ^ swap) - swap) & odd;
                q += ((u ^ swap) - swap) & odd;
                r += ((v ^ swap) - swap) & odd;
                lowF += lowG & swap;
                u = (u + (q & swap)) << 1;
                v = (v + (r & swap)) << 1;
                lowG >>= 1;
                delta = 1 + (int) ((delta ^ swap) - swap);
            }
            transform(f, g, u, v, q, r, 0, 0);
            transform(d, e, u, v, q, r, clearingMultiple(u, v, d, e), clearingMultiple(q, r, d, e));
        }
        addModulusIfNegative(d, 1);
        addModulusIfNegative(d, isNegative(f) ? -1 : 1);
        addModulusIfNegative(d, 1);
        Arrays.setAll(result, i -> Bits.extract(d, BITS, i * radix.limbBits()) & radix.mask());
    }

    /** The multiple of p that makes s·d + t·e divisible by 2^30, and keeps the quotient between −2p and p. */
    private long clearingMultiple(long s, long t, long[] d, long[] e) {
        long multiple = (isNegative(d) ? s : 0) + (isNegative(e) ? t : 0);
        return multiple - ((multiple - negatedInverse * (s * d[0] + t * e[0])) & MASK);
    }

    /** (x, y) = (u·x + v·y + mx·p, q·x + r·y + my·p) / 2^30. */
    private void transform(long[] x, long[] y, long u, long v, long q, long r, long mx, long my) {
        long carryX = (u * x[0] + v * y[0] + mx * modulus[0]) >> BITS;
        long carryY = (q * x[0] + r * y[0] + my * modulus[0]) >> BITS;
        for (int i = 1; i < x.length; i++) {
            carryX += u * x[i] + v * y[i] + mx * modulus[i];
            carryY += q * x[i] + r * y[i] + my * modulus[i];
            x[i - 1] = carryX & MASK;
            y[i - 1] = carryY & MASK;
            carryX >>= BITS;
            carryY >>= BITS;
        }
        x[x.length - 1] = carryX;
        y[y.length - 1] = carryY;
    }

    /** x = sign·(x + p) if x is negative, else sign·x. */
    private void addModulusIfNegative(long[] x, int sign) {
        long multiple = isNegative(x) ? 1 : 0;
        long carry = 0;
        for (int i = 0; i < x.length; i++) {
            carry += sign * (x[i] + multiple * modulus[i]);
            x[i] = i + 1 < x.length ? carry & MASK : carry;
            carry >>= BITS;
        }
    }

    private long[] narrow(long[] limbs) {
        long[] narrow = new long[modulus.length];
        Arrays.setAll(narrow, i -> Bits.extract(limbs, radix.limbBits(), i * BITS) & MASK);
        return narrow;
    }

    private static boolean isNegative(long[] x) {
        return x[x.length - 1] < 0;
    }

    private static boolean isZero(long[] x) {
        long any = 0;
        for (long limb : x) {
            any |= limb;
        }
        return any == 0;
    }
}

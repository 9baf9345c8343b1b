package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.Naive;
import io.fieldforge.OnEveryKernelDevice;
import io.fieldforge.Samples;
import io.fieldforge.algebra.Bls12377;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.P256;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.QuadraticField;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.codegen.LimbWidth;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.reference.NaiveCurve;
import io.fieldforge.reference.NaiveField;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every promised name of the generated source, from a custom kernel, against the reference. */
@Tag("slow")
class NamedFunctionsTest extends OnEveryKernelDevice {
    private static final String MODULAR = """
            KERNEL void @_modular(GLOBAL @* out, GLOBAL const @* as, GLOBAL const @* bs, GLOBAL const @* squares) {
              @ a = as[GET_GLOBAL_ID()], b = bs[GET_GLOBAL_ID()];
              @ one = @_ONE, zero = @_ZERO;
              out += 14 * GET_GLOBAL_ID();
              *out++ = @_add(a, b); *out++ = @_sub(a, b); *out++ = @_double(a); *out++ = @_neg(a);
              *out++ = @_mul(a, b); *out++ = @_sqr(a); *out++ = @_inverse(b); *out++ = @_div(a, b);
              *out++ = @_pow(a, 0x80000005u); *out++ = @_pow_lookup(squares, 5); *out++ = @_mont(a); *out++ = @_unmont(a);
              *out++ = @_eq(a, b) ? one : zero; *out++ = @_is_zero(a) ? one : zero;
            }
            """;
    private static final String RAW = """
            KERNEL void @_raw(GLOBAL @* out, GLOBAL ulong* words, @ a, @ b) {
              @ p = @_P, r2 = @_R2;
              out[0] = p; out[1] = r2; out[2] = @_add_(a, b); out[3] = @_sub_(a, b);
              @_limb carry = ~(@_limb)0;
              *words++ = @_mac_with_carry(a.val[0], b.val[0], a.val[0], &carry); *words++ = carry;
              *words++ = @_add_with_carry(b.val[0], &carry); *words++ = carry;
              *words++ = @_LIMBS; *words++ = @_LIMB_BITS; *words++ = @_BITS; *words++ = @_INV;
              *words++ = @_gte(a, b); *words++ = @_gte(b, b); *words++ = @_get_bit(a, @_BITS - 2); *words++ = @_get_bits(a, @_BITS - 23, 22);
              *words++ = bitreverse(6, 5);
            }
            """;

    static Stream<Field> fields() {
        Stream<Field> primes = IntStream.of(
                        5, 31, 32, 33, 63, 64, 65, 127, 128, 129, 256, 257, 384, 385, 512, 513, 1024)
                .mapToObj(bits -> PrimeField.of(Samples.primes(bits).get(bits < 30 ? 0 : bits % 3)));
        return Stream.concat(
                primes,
                Stream.of(
                        Bls12381.FP, Secp256k1.FP, Bls12377.FP2, QuadraticField.of(SmallFields.GOLDILOCKS.element(7))));
    }

    @ParameterizedTest
    @MethodSource("fields")
    void fieldFunctionsHoldAtBothLimbWidths(Field field) {
        SourceBuilder source = new SourceBuilder()
                .addField("Narrow", field.primeField(), LimbWidth.BITS_32)
                .addField("Wide", field.primeField(), LimbWidth.BITS_64);
        List<String> names = field.degree() == 1 ? List.of("Narrow", "Wide") : List.of("Ext");
        names.forEach(
                name -> (field.degree() == 1 ? source.append(RAW.replace("@", name)) : source.addField(name, field))
                        .append(MODULAR.replace("@", name)));
        KernelModule module = compile(source);
        for (String name : names) {
            checkModular(field, module.kernel(name + "_modular"));
            if (field instanceof PrimeField prime) {
                checkRaw(prime, module.kernel(name + "_raw"), name.equals("Wide") && prime.bits() > 32 ? 64 : 32);
            }
        }
    }

    @Test
    void curveFunctionsTakeEveryPairOfPoints() {
        for (Curve curve : List.of(Bls12381.G1, Bn254.G2, P256.CURVE, Samples.tinyCurve(5))) {
            KernelModule module = compile(new SourceBuilder()
                    .addField("S", curve.scalarField())
                    .addCurve("P", curve)
                    .append("""
                    KERNEL void laws(GLOBAL P_affine* out, GLOBAL const P_affine* points, S scalar) {
                      P_affine right = points[GET_LOCAL_ID()];
                      P_jacobian zero = P_ZERO, left = P_add_mixed(zero, points[GET_GROUP_ID()]);
                      P_jacobian p = P_add(P_double(left), P_neg(left)), q = P_from_affine(right);
                      out += 4 * (GET_GROUP_ID() * GET_LOCAL_SIZE() + GET_LOCAL_ID());
                      out[0] = P_to_affine(P_add(p, q));
                      out[1] = P_to_affine(P_add_mixed(p, right));
                      out[2] = P_to_affine(P_mul(p, scalar));
                      out[3] = P_to_affine(P_eq(p, q) ? p : zero);
                    }"""));
            List<Point> points =
                    LongStream.of(0, 1, -1, 5).mapToObj(curve.generator()::mul).toList();
            FieldElement scalar = curve.scalarField().random(random);
            PointVector out = scope.points(curve, points).repeat(16);
            scope.launch(module.kernel("laws"), new Grid(4, 4), out, scope.points(curve, points), scalar);
            NaiveCurve naive = Naive.curve(curve);
            List<List<BigInteger>> known = points.stream().map(Naive::of).toList();
            assertEquals(
                    known.stream()
                            .flatMap(p -> known.stream()
                                    .flatMap(q -> Stream.of(
                                            naive.add(p, q),
                                            naive.add(p, q),
                                            naive.mul(p, scalar.toBigInteger()),
                                            p.equals(q) ? p : NaiveCurve.INFINITY)))
                            .toList(),
                    Naive.of(out));
        }
    }

    private void checkModular(Field field, Kernel kernel) {
        NaiveField naive = Naive.field(field);
        List<FieldElement> samples = Samples.elements(field, 3);
        List<FieldElement> as = samples.stream()
                .flatMap(a -> Collections.nCopies(samples.size(), a).stream())
                .toList();
        FieldVector out = scope.zeros(field, 14L * as.size());
        scope.launch(
                kernel,
                new Grid(samples.size(), samples.size()),
                out,
                scope.vector(field, as),
                scope.vector(field, samples).repeat(samples.size()),
                scope.vector(field, 3, 9, 81));
        List<BigInteger> radix =
                naive.pow(naive.of(256), BigInteger.valueOf(field.primeField().byteLength(Encoding.MONTGOMERY)));
        List<BigInteger> zero = naive.of(0);
        List<List<BigInteger>> known = samples.stream().map(Naive::of).toList();
        assertEquals(
                known.stream()
                        .flatMap(a -> known.stream()
                                .flatMap(b -> Stream.of(
                                        naive.add(a, b),
                                        naive.sub(a, b),
                                        naive.add(a, a),
                                        naive.sub(zero, a),
                                        naive.mul(a, b),
                                        naive.mul(a, a),
                                        b.equals(zero) ? zero : naive.div(naive.of(1), b),
                                        b.equals(zero) ? zero : naive.div(a, b),
                                        naive.pow(a, BigInteger.valueOf(0x80000005L)),
                                        naive.of(243),
                                        naive.mul(a, radix),
                                        naive.div(a, radix),
                                        naive.of(a.equals(b) ? 1 : 0),
                                        naive.of(a.equals(zero) ? 1 : 0))))
                        .toList(),
                out.toList().stream().map(Naive::of).toList());
    }

    private void checkRaw(PrimeField field, Kernel kernel, int limbBits) {
        int bytes = field.byteLength(Encoding.MONTGOMERY);
        FieldElement first = field.random(random);
        FieldElement second = field.random(random);
        DeviceBuffer out = scope.buffer(4L * bytes);
        DeviceBuffer words = scope.buffer(13 * 8);
        scope.launch(kernel, new Grid(1, 1), out, words, first, second);
        BigInteger p = field.modulus();
        BigInteger radix = BigInteger.ONE.shiftLeft(8 * bytes);
        BigInteger limb = BigInteger.ONE.shiftLeft(limbBits);
        BigInteger a = first.toBigInteger().multiply(radix).mod(p);
        BigInteger b = second.toBigInteger().multiply(radix).mod(p);
        assertEquals(
                List.of(
                        p,
                        radix.pow(2).mod(p),
                        a.add(b).mod(radix),
                        a.subtract(b).mod(radix)),
                integers(out, bytes));
        BigInteger product =
                a.mod(limb).multiply(b.mod(limb).add(BigInteger.ONE)).add(limb).subtract(BigInteger.ONE);
        BigInteger sum = b.mod(limb).add(product.divide(limb));
        assertEquals(
                Stream.of(
                                product.mod(limb),
                                product.divide(limb),
                                sum.mod(limb),
                                sum.divide(limb),
                                8 * bytes / limbBits,
                                limbBits,
                                8 * bytes,
                                p.negate().modInverse(limb),
                                a.compareTo(b) >= 0 ? 1 : 0,
                                1,
                                a.testBit(1) ? 1 : 0,
                                a.shiftRight(1).intValue() & 0x3fffff,
                                12)
                        .map(Object::toString)
                        .toList()
                        .toString(),
                integers(words, 8).toString());
    }

    private static List<BigInteger> integers(DeviceBuffer buffer, int each) {
        byte[] bytes = buffer.toBytes();
        return IntStream.range(0, bytes.length / each)
                .mapToObj(i -> IntStream.range(0, each)
                        .mapToObj(k ->
                                BigInteger.valueOf(bytes[i * each + k] & 255).shiftLeft(8 * k))
                        .reduce(BigInteger.ZERO, BigInteger::add))
                .toList();
    }
}

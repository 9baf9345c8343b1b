package io.fieldforge.hash;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.CurvePoint;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.internal.arithmetic.hashing.CurveMaps;
import io.fieldforge.internal.backend.DataflowJob;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compute.Region;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.ElementCodec;
import io.fieldforge.internal.values.HostCurve;
import io.fieldforge.internal.values.HostField;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * Hashes bytes to a curve's subgroup by RFC 9380, with expand_message_xmd and SHA-256, at 128 bits of security. BLS12-381's G1 and G2,
 * secp256k1 and P-256 have the RFC's SSWU suites, and any other curve has the map of Shallue and van de Woestijne. It does not take constant
 * time, so it is not for passwords or other secrets. Immutable.
 *
 * {@snippet :
 * HashToCurve hash = HashToCurve.of(Bls12381.G1, "MY-APP-V01-with-BLS12381G1_XMD:SHA-256_SSWU_RO_");
 * Point one = hash.hash(new byte[] {1, 2, 3});
 * PointVector bases = hash.generators(scope, 16);
 * }
 */
public final class HashToCurve {
    /** The messages that are sent together. The host expands the next ones while a GPU maps these. */
    private static final int PIECE = 1 << 14;

    /** The messages that are worth waking a thread for. */
    private static final int GRAIN = 64;

    private final Curve curve;
    private final byte[] tag;
    private final CurveMaps maps;

    private HashToCurve(Curve curve, byte[] tag) {
        this.curve = curve;
        this.tag = tag;
        maps = HostCurve.of(curve).maps();
    }

    /**
     * Returns the hash with a domain separation tag, which no other use should share.
     *
     * @throws InvalidInputException if the tag is empty, or {@link CurvePoint#clearCofactor} cannot find the curve's cofactor
     */
    public static HashToCurve of(Curve curve, byte[] tag) {
        if (tag.length == 0) {
            throw new InvalidInputException("the domain separation tag is empty");
        }
        return new HashToCurve(curve, tag.clone());
    }

    /** Returns {@link #of(Curve, byte[])} of the tag in UTF-8. */
    public static HashToCurve of(Curve curve, String tag) {
        return of(curve, tag.getBytes(StandardCharsets.UTF_8));
    }

    /**
     * Returns clear_cofactor(map_to_curve(u)), which is no hash: anyone can invert it.
     *
     * @param u an element of the curve's base field
     */
    public static Point map(Curve curve, FieldElement u) {
        HostCurve host = HostCurve.of(curve);
        return host.point(
                host.maps().ofElement().apply(HostField.of(curve.baseField()).words(u)));
    }

    /** Returns hash_to_curve of a message, as in the suites that end in RO_. */
    public Point hash(byte[] message) {
        return onHost(message, 2);
    }

    /** Returns encode_to_curve of a message, as in the suites that end in NU_. It is quicker, and its points are not uniform. */
    public Point encode(byte[] message) {
        return onHost(message, 1);
    }

    /** Returns the {@link #hash} of each message. The host's cores expand them, and the device maps them. */
    public PointVector hashAll(Scope scope, List<byte[]> messages) {
        List<byte[]> indexed = List.copyOf(messages);
        return onDevice(scope, indexed.size(), i -> indexed.get((int) i));
    }

    /**
     * Returns points of which nobody knows a relation, as bases of commitments. Point i is the hash of i as eight big-endian bytes, so the tag
     * is their label, and a longer list starts with a shorter one.
     */
    public PointVector generators(Scope scope, long count) {
        return onDevice(scope, count, HashToCurve::nameOfGenerator);
    }

    /**
     * Returns {@link #generators(Scope, long)} on the host, as a verifier needs them.
     *
     * @throws InvalidInputException if the count is negative
     */
    public List<Point> generators(int count) {
        if (count < 0) {
            throw new InvalidInputException("a length cannot be negative, as " + count + " is");
        }
        HostCurve host = HostCurve.of(curve);
        Rows integers = integers(expanded(0, count, HashToCurve::nameOfGenerator), 2);
        Rows points = host.model().points(count);
        maps.ofIntegers(2).runInParallel(count, points, integers);
        return IntStream.range(0, count)
                .mapToObj(i -> host.point(points.get(i, points.step())))
                .toList();
    }

    private static byte[] nameOfGenerator(long index) {
        return ByteBuffer.allocate(Long.BYTES).putLong(index).array();
    }

    private Point onHost(byte[] message, int elements) {
        byte[] packed = new byte[maps.packedBytes(elements)];
        maps.pack(new MessageExpander(tag).expand(message, maps.uniformBytes(elements)), packed, 0);
        return HostCurve.of(curve)
                .point(maps.ofIntegers(elements)
                        .apply(integers(packed, elements).words()));
    }

    /** A row for each message that was expanded to so many elements. */
    private Rows integers(byte[] packed, int elements) {
        ElementCodec codec = new ElementCodec(curve.baseField().primeField(), Encoding.MONTGOMERY);
        return codec.read(packed, 0, packed.length / codec.packedLength())
                .every(maps.packedBytes(elements) / codec.packedLength());
    }

    private PointVector onDevice(Scope scope, long count, LongFunction<byte[]> message) {
        return scope.tidy(() -> {
            PointVector points = scope.points(curve, List.of()).pad(count);
            Region.of(points).inspect(call -> {
                Span out = call.write(Region.of(points));
                Span in = call.temporary().allocate(Math.min(count, PIECE), maps.packedBytes(2));
                for (long first = 0; first < count; first += PIECE) {
                    long length = Math.min(PIECE, count - first);
                    call.stream()
                            .upload(in.slice(0, length), MemorySegment.ofArray(expanded(first, (int) length, message)));
                    call.stream()
                            .field(curve.baseField().primeField())
                            .run(DataflowJob.of(maps.ofIntegers(2), out.slice(first, length), in.slice(0, length)));
                }
            });
            return points;
        });
    }

    private byte[] expanded(long first, int count, LongFunction<byte[]> message) {
        byte[] packed = new byte[count * maps.packedBytes(2)];
        Workers.forRange(count, GRAIN, (from, to) -> {
            MessageExpander expander = new MessageExpander(tag);
            for (long i = from; i < to; i++) {
                maps.pack(
                        expander.expand(message.apply(first + i), maps.uniformBytes(2)),
                        packed,
                        (int) i * maps.packedBytes(2));
            }
        });
        return packed;
    }
}

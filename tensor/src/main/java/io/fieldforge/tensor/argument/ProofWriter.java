package io.fieldforge.tensor.argument;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.SumcheckProof;
import io.fieldforge.poly.Transcript;
import io.fieldforge.poly.VariableOrder;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The prover's side of a {@link Channel}. What a supplier makes in the scope is freed once its message is written.
 *
 * <p>Version 1 of a proof is "FFTP", the byte 1, and then the messages. Elements are {@link Encoding#BIG_ENDIAN}, and points are in their curve's
 * {@link Curve#compressedEncoding}. A sumcheck is the length of its {@link SumcheckProof} in four big-endian bytes, and then that.
 */
public final class ProofWriter implements Channel {
    static final byte[] MAGIC = "FFTP".getBytes(UTF_8);
    static final int VERSION = 1;

    private final Scope scope;
    private final PrimeField field;
    private final Transcript transcript;
    private final ByteArrayOutputStream proof = new ByteArrayOutputStream();

    /** Starts a proof. The transcript has absorbed the statement, or will before the first challenge. */
    public ProofWriter(Scope scope, PrimeField field, Transcript transcript) {
        this.scope = scope;
        this.field = field;
        this.transcript = transcript;
        proof.writeBytes(MAGIC);
        proof.write(VERSION);
    }

    /** Returns the proof so far. */
    public byte[] toBytes() {
        return proof.toByteArray();
    }

    @Override
    public PrimeField field() {
        return field;
    }

    @Override
    public Transcript transcript() {
        return transcript;
    }

    @Override
    public List<FieldElement> elements(String label, int count, Supplier<List<FieldElement>> prover) {
        return send(label, count, prover, element -> field.lift(element).toBytes(Encoding.BIG_ENDIAN));
    }

    @Override
    public List<Point> points(String label, Curve curve, int count, Supplier<List<Point>> prover) {
        Encoding encoding = curve.compressedEncoding();
        return send(label, count, prover, point -> point.toBytes(encoding));
    }

    @Override
    public Sumcheck.Claims sumcheck(
            SumOfProducts sum, int variables, FieldElement claim, Supplier<List<Multilinear>> prover) {
        Sumcheck.Result result =
                scope.tidyAll(() -> Sumcheck.prove(sum, prover.get(), claim, VariableOrder.FIRST_TO_LAST, transcript));
        requireCount(variables, result.claims().point().size(), "variables of a sumcheck");
        byte[] bytes = result.proof().toBytes();
        proof.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
        proof.writeBytes(bytes);
        return result.claims();
    }

    private <T> List<T> send(String label, int count, Supplier<List<T>> prover, Function<T, byte[]> encoding) {
        List<T> items = List.copyOf(scope.tidyAll(prover));
        requireCount(count, items.size(), "items of '" + label + "'");
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        items.forEach(item -> message.writeBytes(encoding.apply(item)));
        transcript.absorb(label, message.toByteArray());
        proof.writeBytes(message.toByteArray());
        return items;
    }

    private static void requireCount(int expected, int given, String what) {
        if (expected != given) {
            throw new InvalidInputException(
                    "the protocol has " + expected + " " + what + ", and the prover gave " + given);
        }
    }
}

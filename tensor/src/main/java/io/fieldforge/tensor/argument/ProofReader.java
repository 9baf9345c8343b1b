package io.fieldforge.tensor.argument;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.SumcheckProof;
import io.fieldforge.poly.Transcript;
import io.fieldforge.poly.VariableOrder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The verifier's side of a {@link Channel}. It needs no engine, and trusts nothing of the proof: whatever is wrong with that, a method throws
 * {@link InvalidInputException}. Call {@link #finish} last.
 */
public final class ProofReader implements Channel {
    private final PrimeField field;
    private final Transcript transcript;
    private final ByteBuffer proof;

    /**
     * Starts on what a {@link ProofWriter} wrote.
     *
     * @throws InvalidInputException if it is something else, or of a later version
     */
    public ProofReader(byte[] bytes, PrimeField field, Transcript transcript) {
        this.field = field;
        this.transcript = transcript;
        proof = ByteBuffer.wrap(bytes);
        int header = ProofWriter.MAGIC.length;
        if (bytes.length <= header || !Arrays.equals(take(header), ProofWriter.MAGIC)) {
            throw new InvalidInputException("this is not a proof or a commitment: it does not start with FFTP");
        }
        int version = Byte.toUnsignedInt(proof.get());
        if (version != ProofWriter.VERSION) {
            throw new InvalidInputException(
                    "the proof has format version " + version + ", and this release reads " + ProofWriter.VERSION);
        }
    }

    /**
     * Ends the protocol.
     *
     * @throws InvalidInputException if the proof goes on
     */
    public void finish() {
        require(!proof.hasRemaining(), "the proof has " + proof.remaining() + " bytes too many");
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
        int each = field.byteLength(Encoding.BIG_ENDIAN);
        byte[] message = receive(label, (long) count * each);
        return IntStream.range(0, count)
                .mapToObj(i ->
                        field.fromBytes(Arrays.copyOfRange(message, i * each, (i + 1) * each), Encoding.BIG_ENDIAN))
                .toList();
    }

    @Override
    public List<Point> points(String label, Curve curve, int count, Supplier<List<Point>> prover) {
        Encoding encoding = curve.compressedEncoding();
        return curve.listFromBytes(receive(label, (long) count * curve.byteLength(encoding)), encoding);
    }

    @Override
    public Sumcheck.Claims sumcheck(
            SumOfProducts sum, int variables, FieldElement claim, Supplier<List<Multilinear>> prover) {
        long length =
                Integer.toUnsignedLong(ByteBuffer.wrap(take(Integer.BYTES)).getInt());
        return Sumcheck.verify(
                        sum,
                        variables,
                        claim,
                        VariableOrder.FIRST_TO_LAST,
                        SumcheckProof.fromBytes(field, take(length)),
                        transcript)
                .orElseThrow(() -> new InvalidInputException("a sumcheck fails"));
    }

    private byte[] receive(String label, long length) {
        byte[] message = take(length);
        transcript.absorb(label, message);
        return message;
    }

    private byte[] take(long length) {
        require(length <= proof.remaining(), "the proof ends too early");
        byte[] bytes = new byte[(int) length];
        proof.get(bytes);
        return bytes;
    }
}

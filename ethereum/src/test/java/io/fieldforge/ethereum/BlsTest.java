package io.fieldforge.ethereum;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.compute.Engine;
import io.fieldforge.testing.Machine;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import supranational.blst.BLST_ERROR;
import supranational.blst.P1;
import supranational.blst.P1_Affine;
import supranational.blst.P2;
import supranational.blst.P2_Affine;

/** blst makes every key and signature, and gives the verdict on changed ones. */
class BlsTest {
    private static final byte[] NO_SIGNATURE = new P2().compress();

    private final Random random = new Random(5);
    private final List<BigInteger> secrets = Stream.generate(
                    () -> Bls12381.FR.random(random).toBigInteger())
            .limit(40)
            .toList();
    private final List<BlsKey> keys = BlsKey.allFromBytes(secrets.stream()
            .map(secret -> P1.generator().mult(secret).compress())
            .toList());

    static List<String> devices() {
        return Machine.devices();
    }

    @Test
    void changedInputsGetTheVerdictOfBlst() {
        for (int i = 0; i < 600; i++) {
            byte[] message = new byte[i % 70];
            random.nextBytes(message);
            byte[][] parts = {keys.get(i % 40).toBytes(), sign(i % 40, message), message};
            byte[] changed = parts[random.nextInt(message.length == 0 ? 2 : 3)];
            switch (i % 5) {
                case 0 -> assertTrue(Bls.verify(parts[0], parts[2], parts[1]));
                case 1 -> changed[0] ^= (byte) (random.nextInt(8) << 5);
                case 2 -> {
                    Arrays.fill(changed, (byte) 0);
                    changed[0] = (byte) (random.nextInt(8) << 5);
                }
                default -> changed[random.nextInt(changed.length)] ^= (byte) (1 << random.nextInt(8));
            }
            boolean validKey = holds(() -> new P1_Affine(parts[0]).in_group() && !new P1_Affine(parts[0]).is_inf());
            assertEquals(validKey, Bls.isValidKey(parts[0]));
            assertEquals(
                    validKey
                            && holds(() -> new P2_Affine(parts[1])
                                            .core_verify(new P1_Affine(parts[0]), true, parts[2], Bls.CIPHERSUITE)
                                    == BLST_ERROR.BLST_SUCCESS),
                    Bls.verify(parts[0], parts[2], parts[1]));
        }
        assertFalse(Bls.verify(new byte[0], new byte[0], NO_SIGNATURE)
                || Bls.verify(keys.getFirst(), new byte[0], new byte[95]));
    }

    @Test
    void aggregatesAsBlstDoes() {
        List<byte[]> messages =
                IntStream.range(0, 40).mapToObj(i -> new byte[i % 30]).toList();
        List<byte[]> signatures =
                IntStream.range(0, 40).mapToObj(i -> sign(i, messages.get(i))).toList();
        byte[] sum = Bls.aggregate(signatures);
        assertArrayEquals(
                signatures.stream().map(P2::new).reduce(new P2(), P2::add).compress(), sum);
        assertArrayEquals(
                P1.generator()
                        .mult(secrets.stream()
                                .reduce(BigInteger.ZERO, BigInteger::add)
                                .mod(Bls12381.FR.modulus()))
                        .compress(),
                BlsKey.aggregate(keys).toBytes());
        assertTrue(Bls.aggregateVerify(keys, messages, sum));
        assertFalse(Bls.aggregateVerify(keys.reversed(), messages, sum)
                || Bls.aggregateVerify(keys.subList(0, 39), messages, sum));
        byte[] common =
                Bls.aggregate(IntStream.range(0, 40).mapToObj(i -> sign(i, sum)).toList());
        assertTrue(Bls.fastAggregateVerify(keys, sum, common) && Bls.ethFastAggregateVerify(keys, sum, common));
        assertFalse(Bls.fastAggregateVerify(keys.subList(1, 40), sum, common));
        assertEquals(
                OptionalLong.of(1),
                assertThrows(InvalidInputException.class, () -> Bls.aggregate(List.of(sum, new byte[96])))
                        .index());
    }

    @Test
    void infinityAndEmptyListsFollowTheConsensusRules() {
        byte[] message = {1};
        List<BlsKey> cancelling = List.of(
                keys.getFirst(),
                BlsKey.fromBytes(new P1(keys.getFirst().toBytes()).neg().compress()));
        BlsKey infinity = BlsKey.aggregate(cancelling);
        assertArrayEquals(new P1().compress(), infinity.toBytes());
        assertFalse(
                Bls.verify(infinity.toBytes(), message, NO_SIGNATURE) || Bls.verify(infinity, message, NO_SIGNATURE));
        assertFalse(Bls.fastAggregateVerify(cancelling, message, NO_SIGNATURE)
                || Bls.fastAggregateVerify(List.of(), message, NO_SIGNATURE));
        assertFalse(Bls.fastAggregateVerify(List.of(keys.getFirst(), infinity), message, sign(0, message)));
        assertFalse(Bls.aggregateVerify(List.of(), List.of(), NO_SIGNATURE)
                || Bls.aggregateVerify(List.of(infinity), List.of(message), NO_SIGNATURE));
        assertTrue(Bls.ethFastAggregateVerify(List.of(), message, NO_SIGNATURE));
        assertFalse(Bls.ethFastAggregateVerify(List.of(), message, sign(0, message))
                || Bls.ethFastAggregateVerify(cancelling, message, NO_SIGNATURE));
        assertArrayEquals(NO_SIGNATURE, Bls.aggregate(List.of(NO_SIGNATURE)));
        assertThrows(InvalidInputException.class, () -> Bls.aggregate(List.of()));
        assertThrows(InvalidInputException.class, () -> BlsKey.aggregate(List.of()));
        assertEquals(
                OptionalLong.of(1),
                assertThrows(
                                InvalidInputException.class,
                                () -> BlsKey.allFromBytes(
                                        List.of(keys.getFirst().toBytes(), infinity.toBytes())))
                        .index());
        SignedMessage empty = new SignedMessage(infinity, message, NO_SIGNATURE);
        assertEquals(BitSet.valueOf(new long[] {5}), Bls.findInvalid(List.of(empty, member(0, message), empty)));
    }

    @ParameterizedTest
    @MethodSource("devices")
    void aBatchNamesItsBadMembers(String device) {
        List<SignedMessage> valid = IntStream.range(0, 40)
                .mapToObj(i -> member(i, new byte[Math.max(0, i - 9) % 25]))
                .toList();
        Map<Integer, byte[]> wrong = Map.of(
                1,
                new P2(valid.get(1).signature()).add(P2.generator()).compress(),
                2,
                new P2(valid.get(2).signature()).add(P2.generator().neg()).compress(),
                17,
                NO_SIGNATURE,
                20,
                new byte[96],
                39,
                new byte[3]);
        try (Engine engine = Engine.open(device)) {
            assertTrue(Bls.verifyAll(engine, valid)
                    && Bls.verifyAll(valid)
                    && Bls.verifyAll(engine, List.of())
                    && Bls.verifyAll(engine, valid.subList(0, 1)));
            assertEquals(new BitSet(), Bls.findInvalid(engine, valid));
            for (List<Integer> bad : List.of(List.of(1, 2), List.of(17), List.of(2, 20, 39))) {
                List<SignedMessage> batch = new ArrayList<>(valid);
                bad.forEach(i ->
                        batch.set(i, new SignedMessage(keys.get(i), valid.get(i).message(), wrong.get(i))));
                assertFalse(Bls.verifyAll(engine, batch) || Bls.verifyAll(batch));
                assertEquals(
                        bad, Bls.findInvalid(engine, batch).stream().boxed().toList());
            }
        }
    }

    @Test
    void anInterruptedThreadGetsItsVerdict() {
        List<SignedMessage> batch = List.of(member(0, new byte[1]), member(1, new byte[2]));
        Thread.currentThread().interrupt();
        boolean valid = Bls.verifyAll(batch);
        assertTrue(Thread.interrupted() && valid);
    }

    private SignedMessage member(int signer, byte[] message) {
        return new SignedMessage(keys.get(signer), message, sign(signer, message));
    }

    private byte[] sign(int signer, byte[] message) {
        return new P2()
                .hash_to(message, Bls.CIPHERSUITE)
                .mult(secrets.get(signer))
                .compress();
    }

    /** blst throws for bytes that are no point. */
    private static boolean holds(BooleanSupplier check) {
        try {
            return check.getAsBoolean();
        } catch (RuntimeException _) {
            return false;
        }
    }
}

package io.fieldforge.benchmarks;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.checks.cases.PairingCases;
import io.fieldforge.ethereum.Bls;
import io.fieldforge.ethereum.BlsKey;
import io.fieldforge.ethereum.SignedMessage;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import supranational.blst.BLST_ERROR;
import supranational.blst.P1;
import supranational.blst.P1_Affine;
import supranational.blst.P2;
import supranational.blst.P2_Affine;

/** Pairings and signatures beside blst, which is called as Teku calls it. Keys are checked beforehand on both sides, and signatures are bytes. */
final class SignatureRaces {
    private static final String BLST = "blst";
    private static final int KEYS = 512;
    private static final int BATCH = 64;

    private final Random random = new Random(1);
    private final List<BigInteger> secrets = Stream.generate(
                    () -> Bls12381.FR.random(random).toBigInteger())
            .limit(KEYS)
            .toList();
    private final List<P1_Affine> theirKeys = secrets.stream()
            .map(secret -> P1.generator().mult(secret).to_affine())
            .toList();
    private final List<BlsKey> keys =
            BlsKey.allFromBytes(theirKeys.stream().map(P1_Affine::compress).toList());
    private final List<byte[]> messages = PairingCases.messages(random, BATCH, BATCH);
    private final List<byte[]> signatures = IntStream.range(0, BATCH)
            .mapToObj(i -> new P2()
                    .hash_to(messages.get(i), Bls.CIPHERSUITE)
                    .mult(secrets.get(i))
                    .compress())
            .toList();

    List<Race> all() throws IOException {
        Supplier<byte[]> keySum =
                new Blst().sum(keys.stream().map(BlsKey::point).toList());
        return List.of(
                pairings(2),
                pairings(BATCH),
                new Race("bls/verify", () -> Bls.verify(keys.getFirst(), messages.getFirst(), signatures.getFirst()))
                        .against(
                                BLST,
                                () -> new P2_Affine(signatures.getFirst())
                                                .core_verify(
                                                        theirKeys.getFirst(),
                                                        true,
                                                        messages.getFirst(),
                                                        Bls.CIPHERSUITE)
                                        == BLST_ERROR.BLST_SUCCESS),
                new Race(
                                "bls/verify-batch/" + BATCH,
                                () -> Bls.verifyAll(IntStream.range(0, BATCH)
                                        .mapToObj(
                                                i -> new SignedMessage(keys.get(i), messages.get(i), signatures.get(i)))
                                        .toList()))
                        .against(BLST, this::theirBatch),
                new Race(
                                "bls/aggregate-keys/" + KEYS,
                                () -> BlsKey.aggregate(keys).toBytes())
                        .against(BLST, keySum)
                        .against("blst, key by key", this::theirSum));
    }

    /** Each pair (a·G, b·H) has a partner (b·G, −a·H), so the product is 1. blst shares its squarings among eight pairs. */
    private Race pairings(int count) {
        List<P1_Affine> first = theirKeys.subList(0, count);
        List<P2_Affine> second = IntStream.range(0, count)
                .mapToObj(i ->
                        P2.generator().mult(secrets.get(i ^ 1)).cneg(i % 2 == 1).to_affine())
                .toList();
        List<Point> ps = keys.stream().limit(count).map(BlsKey::point).toList();
        List<Point> qs = second.stream()
                .map(point -> Bls12381.G2.fromBytes(point.compress(), Encoding.ZCASH))
                .toList();
        return new Race(
                        "pairing/bls12-381/" + count,
                        () -> Bls12381.PAIRING.product(ps, qs).isOne())
                .against(BLST, () -> {
                    supranational.blst.Pairing product = new supranational.blst.Pairing(true, Bls.CIPHERSUITE);
                    IntStream.range(0, count).forEach(i -> product.raw_aggregate(second.get(i), first.get(i)));
                    return product.as_fp12().final_exp().is_one();
                });
    }

    private boolean theirBatch() {
        supranational.blst.Pairing product = new supranational.blst.Pairing(true, Bls.CIPHERSUITE);
        for (int i = 0; i < BATCH; i++) {
            // This call also checks the signature's subgroup.
            product.mul_n_aggregate(
                    theirKeys.get(i),
                    new P2_Affine(signatures.get(i)),
                    new BigInteger(Long.SIZE, random).setBit(0),
                    messages.get(i));
        }
        product.commit();
        return product.finalverify();
    }

    private byte[] theirSum() {
        P1 sum = new P1();
        theirKeys.forEach(sum::add);
        return sum.compress();
    }
}

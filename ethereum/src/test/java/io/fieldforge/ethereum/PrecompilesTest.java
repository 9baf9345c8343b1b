package io.fieldforge.ethereum;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.CurvePoint;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.P256;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.hash.ByteHash;
import io.fieldforge.testing.PublicVectors;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.spec.ECPoint;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrecompilesTest {
    private static final HexFormat HEX = HexFormat.of();

    /** A row with a note must fail. Three of those have a result too, though their points are off the curve. */
    @ParameterizedTest
    @CsvSource({
        "eip196_g1_add, 0x06",
        "eip196_g1_mul, 0x07",
        "eip196_pairing, 0x08",
        "g1_add, 0x0b",
        "g1_mul, 0x0c",
        "g1_multiexp, 0x0c",
        "g1_multiexp_pair_comparison, 0x0c",
        "g2_add, 0x0d",
        "g2_mul, 0x0e",
        "g2_multiexp, 0x0e",
        "g2_multiexp_pair_comparison, 0x0e",
        "pairing, 0x0f",
        "invalid_subgroup_for_pairing, 0x0f",
        "fp_to_g1, 0x10",
        "fp2_to_g2, 0x11"
    })
    void giveBesusVectors(String name, int address) throws IOException {
        List<String> lines =
                Files.readAllLines(PublicVectors.unpacked("ethereum-vectors").resolve("precompiles/" + name + ".csv"));
        assertTrue(lines.size() > 10);
        for (int i = 1; i < lines.size(); i++) {
            String[] row = lines.get(i).split(",", -1);
            byte[] input = PublicVectors.hex(row[0]);
            if (row[1].isEmpty() || (row.length > 3 && !row[3].isEmpty())) {
                assertThrows(InvalidInputException.class, () -> Precompiles.run(address, input), "line " + (i + 1));
            } else {
                assertArrayEquals(PublicVectors.hex(row[1]), Precompiles.run(address, input), "line " + (i + 1));
            }
        }
    }

    @Test
    void additionAloneTakesPointsOutsideTheSubgroup() {
        String third = word(0).repeat(3) + word(2);
        assertEquals(
                word(0).repeat(2) + "%0128x".formatted(Bls12381.FP.modulus().subtract(BigInteger.TWO)),
                run(0x0b, third + third));
        assertThrows(InvalidInputException.class, () -> run(0x0c, third + word(0)));
        assertThrows(InvalidInputException.class, () -> run(0x0f, third + word(0).repeat(8)));
    }

    @Test
    void aPointThatIsPairedWithInfinityIsStillChecked() {
        Map.of(0x08, Bn254.PAIRING, 0x0f, Bls12381.PAIRING).forEach((address, pairing) -> {
            Encoding encoding = address == 0x08 ? Encoding.EVM : Encoding.EIP_2537;
            Curve curve = pairing.g2();
            CurvePoint outside = IntStream.range(1, 99)
                    .mapToObj(curve.baseField()::element)
                    .flatMap(x -> x.pow(3).add(curve.b()).sqrt().map(y -> CurvePoint.of(curve, x, y)).stream())
                    .findFirst()
                    .orElseThrow();
            String infinity = HEX.formatHex(pairing.g1().infinity().toBytes(encoding));
            assertEquals(
                    word(1),
                    run(address, infinity + HEX.formatHex(curve.generator().toBytes(encoding))));
            assertThrows(
                    InvalidInputException.class,
                    () -> run(address, infinity + HEX.formatHex(outside.toBytes(encoding))));
        });
    }

    @Test
    void lengthsFollowEachEip() {
        assertEquals(word(0).repeat(2), run(0x06, ""));
        assertEquals(word(1) + word(2), run(0x06, word(1) + word(2)));
        assertEquals(word(1) + word(2), run(0x07, word(1) + word(2) + word(1) + "ff"));
        assertEquals(run(0x07, word(1) + word(2) + "01" + "00".repeat(31)), run(0x07, word(1) + word(2) + "01"));
        assertEquals(word(1), run(0x08, ""));
        assertThrows(InvalidInputException.class, () -> run(0x08, "00"));
        IntStream.rangeClosed(0x0a, 0x11)
                .forEach(address -> assertThrows(InvalidInputException.class, () -> run(address, "")));
        assertEquals("", run(0x01, "") + run(0x100, ""));
        assertThrows(UnsupportedOperationException.class, () -> run(0x09, ""));
    }

    /** The secret 1 has a well-known address. With the nonce 1, r is the generator's x, and s is hash + r. */
    @Test
    void recoversAnAddress() {
        BigInteger n = Secp256k1.FR.modulus();
        BigInteger r = Secp256k1.CURVE.generator().x().toBigInteger();
        BigInteger hash = BigInteger.ONE.shiftLeft(256).subtract(BigInteger.TEN);
        BigInteger s = hash.add(r).mod(n);
        String address = "00".repeat(12) + "7e5f4552091a69125d5dfcb7b8c2659029395bdf";
        assertEquals(address, run(0x01, word(hash) + word(27) + word(r) + word(s) + "ff"));
        assertEquals(address, run(0x01, word(hash) + word(28) + word(r) + word(n.subtract(s))));
        for (String rest : List.of(
                word(26) + word(r) + word(s),
                word(29) + word(r) + word(s),
                word(0x11b) + word(r) + word(s),
                word(27) + word(0) + word(s),
                word(27) + word(r) + word(0),
                word(27) + word(n) + word(s),
                word(27) + word(r) + word(n),
                word(27) + word(5) + word(s),
                word(27) + word(r) + word(hash.mod(n)))) {
            assertEquals("", run(0x01, word(hash) + rest), rest);
        }
    }

    @Test
    void judgesP256SignaturesAsTheJdkDoes() throws GeneralSecurityException {
        SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
        random.setSeed(1);
        KeyPairGenerator keys = KeyPairGenerator.getInstance("EC");
        keys.initialize(256, random);
        for (int i = 0; i < 20; i++) {
            KeyPair pair = keys.generateKeyPair();
            byte[] hash = new byte[32];
            Arrays.fill(hash, (byte) -i);
            Signature signer = Signature.getInstance("NONEwithECDSAinP1363Format");
            signer.initSign(pair.getPrivate(), random);
            signer.update(hash);
            ECPoint key = ((ECPublicKey) pair.getPublic()).getW();
            String signed = HEX.formatHex(hash) + HEX.formatHex(signer.sign());
            String input = signed + word(key.getAffineX()) + word(key.getAffineY());
            assertEquals(word(1), run(0x100, input));
            assertEquals(
                    "",
                    run(0x100, input + "00") + run(0x100, input.substring(2)) + run(0x100, signed + word(0) + word(0)));
            byte[] changed = HEX.parseHex(input);
            changed[8 * i] ^= 1;
            assertEquals(0, Precompiles.run(0x100, changed).length);
        }
    }

    /** With the key infinity, hash = s and r = x(G) would satisfy the equation. With the key G, hash = −r leads to infinity. */
    @Test
    void infinityNeverVerifiesOnP256() {
        Point g = P256.CURVE.generator();
        assertEquals("", run(0x100, word(1) + word(g.x().toBigInteger()) + word(1) + word(0) + word(0)));
        assertEquals(
                "",
                run(
                        0x100,
                        word(P256.FR.element(-1).toBigInteger())
                                + word(1)
                                + word(1)
                                + HEX.formatHex(g.toBytes(Encoding.BIG_ENDIAN))));
    }

    @Test
    void evaluatesPointsAsTheConsensusVectorsSay() {
        for (Path folder : PublicVectors.kzgSuite("verify_kzg_proof")) {
            PublicVectors.KzgCase vector = PublicVectors.kzgCase(folder);
            byte[] hash = ByteHash.SHA_256.hash(vector.bytes("commitment"));
            hash[0] = 1;
            String input = HEX.formatHex(hash)
                    + Stream.of("z", "y", "commitment", "proof")
                            .map(vector::bytes)
                            .map(HEX::formatHex)
                            .collect(Collectors.joining());
            if (Boolean.TRUE.equals(vector.output())) {
                assertEquals(word(4096) + word(Bls12381.FR.modulus()), run(0x0a, input));
                assertThrows(InvalidInputException.class, () -> run(0x0a, "02" + input.substring(2)));
            } else {
                assertThrows(InvalidInputException.class, () -> run(0x0a, input), vector.name());
            }
        }
    }

    private static String run(int address, String input) {
        return HEX.formatHex(Precompiles.run(address, HEX.parseHex(input)));
    }

    private static String word(long value) {
        return word(BigInteger.valueOf(value));
    }

    private static String word(BigInteger value) {
        return "%064x".formatted(value);
    }
}

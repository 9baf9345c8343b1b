package io.fieldforge.circom.ceremony;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.format.KnownCurve;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContributionHashTest {
    /** The first answer is RFC 7693's, and the others are those of Python's hashlib. Each is the start of the digest. */
    @ParameterizedTest
    @CsvSource({
        "abc,1,ba80a53f981c4d0d6a2797b69f12f6e9",
        "a,0,786a02f742015903c6c6fd852552d272",
        "a,127,94596b9d6199c807c40ae1a935f3633b",
        "a,128,fc6c71f688f43ea7d60817478808f3ca",
        "a,129,55e6e0eb418149a8af92fd9ddc992547",
        "abc,1000,c8927a5469131bcab3b310f9b4443b3f"
    })
    void blake2bGivesKnownAnswers(String text, int repeats, String start) {
        Blake2b hash = new Blake2b();
        IntStream.range(0, repeats).forEach(_ -> hash.update(text.getBytes(UTF_8)));
        assertEquals(start, HexFormat.of().formatHex(hash.digest(), 0, start.length() / 2));
    }

    /** The answers are those of ffjavascript, which snarkjs computes with, for the hash 0, 1, 2, and so on. */
    @ParameterizedTest
    @CsvSource({
        "bn128,4331880802040179507408134841181032487087173600464364024802210002059667950604,14194165528950986229237743759035044030322996258565805903348263410557850081640",
        "bls12381,538674571464570369390525906428040040872251000499217169558159204024435080528189214496667904477755763005185732155862,3452063497437408707437474575310076946751691329904629219293553241734122810677938145677336890188897592538009331218853"
    })
    void theHashToG2IsThatOfSnarkjs(String curve, BigInteger x0, BigInteger y0) {
        byte[] hash = new byte[Blake2b.DIGEST_BYTES];
        IntStream.range(0, hash.length).forEach(i -> hash[i] = (byte) i);
        Point point =
                new SeededDraws(hash).point(KnownCurve.named(curve).pairing().g2());
        assertEquals(
                List.of(x0, y0),
                Stream.of(point.x(), point.y())
                        .map(part -> part.coefficients().getFirst().toBigInteger())
                        .toList());
    }

    @Test
    void aSecretDependsOnTheEntropyAndOnTheRandomBytes() {
        assertEquals(
                3,
                Stream.of(
                                SeededDraws.of(new Random(1), "a"),
                                SeededDraws.of(new Random(1), "b"),
                                SeededDraws.of(new Random(2), "a"))
                        .map(draws -> draws.element(Bn254.FR))
                        .distinct()
                        .count());
    }
}

package io.fieldforge.algebra;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.fieldforge.Samples;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SerialFormTest {
    @Test
    void theCatalogueComesBackAsItsConstants() throws Exception {
        for (String name : Stream.concat(Catalogue.fieldNames().stream(), Catalogue.binomialFieldNames().stream())
                .toList()) {
            assertSame(Catalogue.field(name), copy(Catalogue.field(name)));
        }
        for (String name : Catalogue.curveNames()) {
            assertSame(Catalogue.curve(name), copy(Catalogue.curve(name)));
        }
    }

    @Test
    void otherValuesComeBackEqualWithTheirRoots() throws Exception {
        PrimeField five = Bls12381.FR.withGenerator(Bls12381.FR.element(5));
        assertEquals(five.generator(), copy(five).generator());
        Domain coset = Domain.of(five, 8).coset(five.element(3));
        assertEquals(coset.element(1), copy(coset).element(1));
        Curve tiny = Samples.tinyCurve(5);
        FieldElement u = QuadraticField.of(PrimeField.of(BigInteger.valueOf(97)).element(5))
                .random(new Random(1));
        for (Object value : List.of(u, tiny, tiny.infinity(), tiny.generator().mul(7), Bn254.G2.generator())) {
            assertEquals(value, copy(value));
        }
    }

    @SuppressWarnings("unchecked")
    private static <T> T copy(T value) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }
}

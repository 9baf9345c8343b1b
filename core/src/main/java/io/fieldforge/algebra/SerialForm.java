package io.fieldforge.algebra;

import java.io.InvalidObjectException;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * How host values are serialised: by their parameters, which are checked again when they are read. A field or curve of the catalogue
 * comes back as that constant, with its faster checks and products. Any other is made once in each process, as is its code.
 */
final class SerialForm {
    private static final Map<Serializable, Object> MADE = new ConcurrentHashMap<>();

    private SerialForm() {}

    record OfPrimeField(String name, BigInteger modulus, BigInteger generator) implements Serializable {
        private Object readResolve() {
            return once(this, () -> {
                PrimeField field = Catalogue.fieldNames().contains(name)
                        ? Catalogue.field(name).primeField()
                        : PrimeField.of(modulus);
                return field.generator().toBigInteger().equals(generator)
                        ? field
                        : field.withGenerator(field.element(generator));
            });
        }
    }

    record OfExtension(String name, int degree, FieldElement nonResidue) implements Serializable {
        private Object readResolve() {
            return once(
                    this,
                    () -> Catalogue.fieldNames().contains(name)
                                    || Catalogue.binomialFieldNames().contains(name)
                            ? Catalogue.field(name)
                            : nonResidue.field().primeField().extension(degree, nonResidue));
        }
    }

    record OfNamedCurve(String name) implements Serializable {
        private Object readResolve() {
            return Catalogue.curve(name);
        }
    }

    record OfCurve(FieldElement a, FieldElement b, FieldElement x, FieldElement y, PrimeField scalars)
            implements Serializable {
        private Object readResolve() {
            return once(this, () -> Curve.of(a, b, x, y, scalars));
        }
    }

    record OfElement(Field field, byte[] bytes) implements Serializable {
        private Object readResolve() {
            return field.fromBytes(bytes, Encoding.BIG_ENDIAN);
        }
    }

    record OfPoint(Curve curve, byte[] bytes) implements Serializable {
        private Object readResolve() {
            return curve.fromBytes(bytes, Encoding.SEC1_UNCOMPRESSED);
        }
    }

    record OfDomain(long size, FieldElement root, FieldElement shift, boolean hasDefaultRoot) implements Serializable {
        private Object readResolve() {
            return (hasDefaultRoot ? Domain.of(root.field(), size) : Domain.ofRoot(root, size)).coset(shift);
        }
    }

    static Serializable of(Field field) {
        return switch (field) {
            case PrimeField prime ->
                new OfPrimeField(
                        prime.name(), prime.modulus(), prime.generator().toBigInteger());
            case QuadraticField extension -> new OfExtension(field.name(), field.degree(), extension.nonResidue());
            case BinomialField extension -> new OfExtension(field.name(), field.degree(), extension.nonResidue());
        };
    }

    static Serializable of(Curve curve) {
        return Catalogue.curveNames().contains(curve.name())
                ? new OfNamedCurve(curve.name())
                : new OfCurve(
                        curve.a(),
                        curve.b(),
                        curve.generator().x(),
                        curve.generator().y(),
                        curve.scalarField());
    }

    /** A stream that holds a value's own fields would pass by every check. */
    static InvalidObjectException refusal() {
        return new InvalidObjectException("a host value is read only from its parameters");
    }

    private static Object once(Serializable form, Supplier<Object> make) {
        return MADE.computeIfAbsent(form, _ -> make.get());
    }
}

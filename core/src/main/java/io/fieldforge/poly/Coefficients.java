package io.fieldforge.poly;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Monitor;
import io.fieldforge.compute.Scope;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** Where a polynomial's coefficients are. Every algorithm is written once, on vectors. */
sealed interface Coefficients {
    long length();

    long trimmedLength();

    FieldElement get(long index);

    List<FieldElement> trimmed();

    /** As a vector of the scope, which must not be changed. */
    FieldVector in(Scope scope);

    /** Runs in the scope of an operand on a device. Two host operands borrow one of a private Java engine. */
    static Coefficients combine(Coefficients a, Coefficients b, BinaryOperator<FieldVector> operation) {
        if ((a instanceof OnDevice ? a : b) instanceof OnDevice(FieldVector vector)) {
            Scope scope = vector.scope();
            return new OnDevice(scope.tidy(() -> operation.apply(a.in(scope), b.in(scope))));
        }
        return onHost(scope -> {
            FieldVector result = operation.apply(a.in(scope), b.in(scope));
            return OnHost.of(result.field(), result.toList());
        });
    }

    static <T> T onHost(Function<Scope, T> work) {
        return Monitor.uninterruptibly(() -> {
            try (Scope scope = OnHost.ENGINE.scope()) {
                return work.apply(scope);
            }
        });
    }

    static FieldElement requireIn(Field field, FieldElement element) {
        return field.zero().add(element);
    }

    /** With no zeros on top. */
    record OnHost(Field field, List<FieldElement> trimmed) implements Coefficients {
        private static final Engine ENGINE = Engine.open("cpu");

        static OnHost of(Field field, List<FieldElement> values) {
            List<FieldElement> checked =
                    values.stream().map(value -> requireIn(field, value)).toList();
            int zeros = (int)
                    checked.reversed().stream().takeWhile(FieldElement::isZero).count();
            return new OnHost(field, checked.subList(0, checked.size() - zeros));
        }

        @Override
        public long length() {
            return trimmed.size();
        }

        @Override
        public long trimmedLength() {
            return trimmed.size();
        }

        @Override
        public FieldElement get(long index) {
            return trimmed.get(Math.toIntExact(index));
        }

        @Override
        public FieldVector in(Scope scope) {
            return scope.vector(field, trimmed);
        }
    }

    /** It may have zeros on top, since finding out would take a trip to the host. */
    record OnDevice(FieldVector vector) implements Coefficients {
        @Override
        public long length() {
            return vector.length();
        }

        @Override
        public long trimmedLength() {
            return vector.trimmedLength();
        }

        @Override
        public FieldElement get(long index) {
            return vector.get(index);
        }

        @Override
        public List<FieldElement> trimmed() {
            return vector.slice(0, trimmedLength()).toList();
        }

        @Override
        public FieldVector in(Scope scope) {
            return vector.in(scope);
        }
    }
}

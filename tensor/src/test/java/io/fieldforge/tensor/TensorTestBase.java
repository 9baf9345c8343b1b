package io.fieldforge.tensor;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a test class on each device, with seeded tensors. */
@ParameterizedClass(name = "on {0}")
@MethodSource("io.fieldforge.testing.Machine#devices")
public abstract class TensorTestBase {
    private static final Map<String, Engine> ENGINES = new ConcurrentHashMap<>();

    protected final Random random = new Random(1);

    @Parameter
    String device;

    @AutoClose
    protected Scope scope;

    @BeforeEach
    void open() {
        scope = ENGINES.computeIfAbsent(device, Engine::open).scope();
    }

    protected HostTensor random(int bits, int... lengths) {
        return HostTensor.generate(Shape.of(lengths), _ -> random.nextLong() >> (64 - bits));
    }

    protected List<FieldElement> point(Field field, int variables) {
        return Stream.generate(() -> field.random(random)).limit(variables).toList();
    }

    /** The definition of a tensor's polynomial, term by term. */
    protected static FieldElement valueAt(HostTensor tensor, Field field, List<FieldElement> point) {
        FieldElement sum = field.zero();
        for (int place = 0; place < tensor.shape().size(); place++) {
            FieldElement term = field.element(
                    BigInteger.valueOf(tensor.get(place)).mod(field.primeField().modulus()));
            int rest = place;
            int variable = point.size();
            for (int length : tensor.shape().lengths().reversed()) {
                for (int bit = 1; bit < length; bit *= 2) {
                    FieldElement coordinate = point.get(--variable);
                    term = term.mul(
                            (rest % length & bit) != 0
                                    ? coordinate
                                    : field.one().sub(coordinate));
                }
                rest /= length;
            }
            sum = sum.add(term);
        }
        return sum;
    }

    protected static HostTensor with(HostTensor tensor, int place, long entry) {
        return HostTensor.generate(tensor.shape(), i -> i == place ? entry : tensor.get(i));
    }

    protected static void assertFails(Class<? extends Exception> kind, String cause, Executable call) {
        String message = assertThrows(kind, call).getMessage();
        assertTrue(message.contains(cause), message);
    }

    protected static void assertRefused(String cause, Executable call) {
        assertFails(InvalidInputException.class, cause, call);
    }
}

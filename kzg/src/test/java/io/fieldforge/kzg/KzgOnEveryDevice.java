package io.fieldforge.kzg;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.testing.Machine;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a test class once on each device of the machine, with one engine and one mainnet instance for each. */
@ParameterizedClass(name = "on {0}")
@MethodSource("io.fieldforge.testing.Machine#devices")
abstract class KzgOnEveryDevice {
    private static final Map<String, Engine> ENGINES = new ConcurrentHashMap<>();
    private static final Map<Engine, EthereumKzg> INSTANCES = new ConcurrentHashMap<>();

    @Parameter
    String deviceName;

    Engine engine;
    EthereumKzg kzg;

    @BeforeEach
    void open() {
        try {
            engine = ENGINES.computeIfAbsent(deviceName, Engine::open);
        } catch (DeviceException e) {
            Machine.require(false, e.getMessage());
        }
        kzg = INSTANCES.computeIfAbsent(
                engine, _ -> isSlow() ? EthereumKzg.of(engine, Setup.mainnet(), 0) : EthereumKzg.mainnet(engine));
    }

    /** OpenCL on a CPU. */
    boolean isSlow() {
        return engine.device().kind() == Device.Kind.OPENCL && !engine.device().isGpu();
    }

    static byte[] blob(int seed) {
        Random random = new Random(seed);
        return BlobProver.concat(
                Stream.generate(() -> Bls12381.FR.random(random).toBytes(Encoding.BIG_ENDIAN))
                        .limit(4096)
                        .toList());
    }

    static byte[] pick(byte[] items, int each, long... indices) {
        return BlobProver.concat(LongStream.of(indices)
                .mapToObj(i -> Arrays.copyOfRange(items, (int) i * each, (int) (i + 1) * each))
                .toList());
    }

    static void assertRefused(String cause, Executable call) {
        String message = assertThrows(InvalidInputException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
    }
}

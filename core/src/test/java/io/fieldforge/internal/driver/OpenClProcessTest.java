package io.fieldforge.internal.driver;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.DeviceTestBase;
import io.fieldforge.Samples;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.DeviceGroup;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.IntegerVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.Transcript;
import io.fieldforge.poly.VariableOrder;
import io.fieldforge.testing.Machine;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs a JVM of its own, with other OpenCL platforms or without the preloaded libjsig. */
@Tag("slow")
class OpenClProcessTest {
    private static final Path OCLGRIND = Path.of("/usr/lib/oclgrind/liboclgrind-rt-icd.so");
    private static final Path POCL = Path.of("/etc/OpenCL/vendors/pocl.icd");

    @TempDir
    Path vendors;

    @Test
    void kernelsAreCleanUnderOclgrind() throws IOException {
        ProcessBuilder child = withOclgrind(SmallKernels.class);
        child.environment().put("OCLGRIND_DATA_RACES", "1");
        // Its optimiser emits an intrinsic that its interpreter lacks.
        child.environment().put("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable");
        assertEquals("Oclgrind Simulator agrees\n", Machine.succeed(child));
    }

    @Test
    void theJvmKeepsItsSignalHandlersBesideTwoPlatforms() throws IOException {
        requirePocl();
        Files.copy(POCL, vendors.resolve("pocl.icd"));
        ProcessBuilder child = withOclgrind(Signals.class);
        child.environment().remove("LD_PRELOAD");
        assertEquals("2 devices, [4, 9], / by zero\n", Machine.succeed(child));
    }

    @Test
    void twoDevicesShareABatch() {
        requirePocl();
        ProcessBuilder child = Machine.java(TwoDevices.class);
        child.environment().put("POCL_DEVICES", "pthread pthread");
        assertEquals("the same as Java, with both devices at work\n", Machine.succeed(child));
    }

    /** Its file outlives the package. */
    private static void requirePocl() {
        Machine.require(Files.exists(POCL), "PoCL");
        DeviceTestBase.device("opencl");
    }

    private ProcessBuilder withOclgrind(Class<?> main) throws IOException {
        Machine.require(Files.exists(OCLGRIND), "Oclgrind");
        Files.writeString(vendors.resolve("oclgrind.icd"), OCLGRIND.toString());
        ProcessBuilder child = Machine.java(main);
        child.environment().put("OCL_ICD_VENDORS", vendors.toString());
        child.environment().put("POCL_KERNEL_CACHE", "0");
        child.environment().put("FIELDFORGE_CACHE", vendors.resolve("cache").toString());
        return child;
    }

    static final class SmallKernels {
        public static void main(String[] arguments) {
            // Oclgrind can crash if a program is built while another runs, which an engine of one thread never does.
            try (Engine simulator = Engine.builder().device("opencl").threads(1).open();
                    Engine java = Engine.open("cpu")) {
                assertEquals(results(java.scope()), results(simulator.scope()));
                System.out.println(simulator.device().name() + " agrees");
            }
        }

        private static List<Object> results(Scope scope) {
            PrimeField field = PrimeField.of(Samples.fftPrime(128, new Random(1)));
            FieldVector a = scope.random(field, 4096, 1);
            FieldVector few = a.slice(3, 70);
            Curve curve = Samples.tinyCurve(0);
            FieldVector scalars = scope.random(curve.scalarField(), 300, 2);
            PointVector points = scope.multiples(curve.generator(), scalars);
            PointVector wide = scope.points(
                    Bls12381.G1,
                    List.of(
                            Bls12381.G1.generator(),
                            Bls12381.G1.infinity(),
                            Bls12381.G1.generator().doubled()));
            Multilinear table = Multilinear.of(a.slice(0, 16));
            IntegerVector integers =
                    scope.integers(new Random(1).ints(35, -99, 99).toArray());
            IntegerVector product = integers.matmul(integers.mul(scope.integers(1L << 33)), 5, 7, 5);
            return List.of(
                    product.floorDiv(scope.integers(7))
                            .rowSums(5)
                            .combineRows(few.slice(0, 5), 1)
                            .outer(few)
                            .toList(),
                    product.floorMod(scope.integers(35))
                            .lookUp(integers)
                            .rowMaxima(5)
                            .range(),
                    a.ntt(Domain.of(field, 4096).coset(field.element(3))).sum(),
                    a.slice(0, 24).inverseNtt(Domain.of(field, 8)).toList(),
                    few.inverse().prefixProducts().reverse().toList(),
                    Polynomial.of(few)
                            .divide(Polynomial.of(few.slice(0, 5)))
                            .quotient()
                            .evaluate(field.element(2)),
                    Sumcheck.prove(
                                    SumOfProducts.innerProduct(field),
                                    List.of(table, table),
                                    table.values().innerProduct(table.values()),
                                    VariableOrder.LAST_TO_FIRST,
                                    Transcript.sha256(""))
                            .proof(),
                    points.msm(scalars),
                    wide.repeat(1 << 11).sum(),
                    points.sum(),
                    points.msmRows(scalars, 30)
                            .fft(Domain.of(curve.scalarField(), 2))
                            .toList(),
                    scope.points(curve, points.slice(0, 5).toBytes(Encoding.SEC1), Encoding.SEC1)
                            .toList());
        }
    }

    static final class TwoDevices {
        public static void main(String[] arguments) {
            try (Engine first = Engine.open("opencl:0");
                    Engine second = Engine.open("opencl:1");
                    Engine java = Engine.open("cpu")) {
                Domain domain = Domain.of(SmallFields.BABY_BEAR, 64);
                FieldVector rows = java.scope().random(domain.field(), 64 * 100, 1);
                byte[] values = new byte[4 * 64 * 100];
                DeviceGroup.of(List.of(first, second))
                        .ntt(
                                MemorySegment.ofArray(values),
                                MemorySegment.ofArray(rows.toBytes(Encoding.BIG_ENDIAN)),
                                Encoding.BIG_ENDIAN,
                                domain);
                assertArrayEquals(rows.ntt(domain).toBytes(Encoding.BIG_ENDIAN), values);
                assertTrue(first.takePeakMemory() > 0 && second.takePeakMemory() > 0);
                System.out.println("the same as Java, with both devices at work");
            }
        }
    }

    static final class Signals {
        private static volatile int zero;

        public static void main(String[] arguments) {
            Thread.ofPlatform()
                    .daemon()
                    .start(() -> Stream.generate(() -> new byte[1 << 16]).forEach(garbage -> zero = garbage[0]));
            List<Device> devices = Device.list().stream()
                    .filter(device -> device.kind() == Device.Kind.OPENCL)
                    .toList();
            Device pocl = devices.stream()
                    .filter(device -> !device.name().contains("Oclgrind"))
                    .findFirst()
                    .orElseThrow();
            try (Engine engine = Engine.builder().device(pocl).open()) {
                FieldVector x = engine.scope().vector(SmallFields.BABY_BEAR, 2, 3);
                String squares = Arrays.toString(x.mul(x).toLongs());
                System.gc();
                System.out.println(devices.size() + " devices, " + squares + ", "
                        + assertThrows(ArithmeticException.class, () -> zero = 1 / zero)
                                .getMessage());
            }
        }
    }
}

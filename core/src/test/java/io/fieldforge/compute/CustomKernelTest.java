package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fieldforge.DeviceException;
import io.fieldforge.Naive;
import io.fieldforge.OnEveryKernelDevice;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.codegen.LimbWidth;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.codegen.Target;
import io.fieldforge.testing.Machine;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CustomKernelTest extends OnEveryKernelDevice {
    private static final PrimeField FIELD = Bn254.FR;
    private static final String SQUARE =
            "KERNEL void square(GLOBAL F* x, uint n) { uint i = GET_GLOBAL_ID(); if (i < n) x[i] = F_sqr(x[i]); }";

    @Test
    void theStandAloneFftLaunchesAsDocumented() {
        KernelModule module = compile(new SourceBuilder().addField("F", FIELD).addFft(FIELD));
        Domain domain = Domain.of(FIELD, 1 << 9);
        List<BigInteger> coefficients = Naive.polynomials(FIELD).random(1 << 9, random);
        FieldVector x = vector(FIELD, coefficients);
        FieldVector y = x.copy();
        int maxDeg = 4;
        FieldVector pq = scope.powers(FIELD.one(), domain.element(domain.size() >> maxDeg), 1 << (maxDeg - 1));
        FieldVector omegas = scope.vector(
                FIELD,
                Stream.iterate(domain.root(), FieldElement::square).limit(32).toList());
        for (int lgp = 0; lgp < 9; lgp += maxDeg) {
            int deg = Math.min(maxDeg, 9 - lgp);
            scope.launch(
                    module.kernel("F_radix_fft"),
                    new Grid(512 >> deg, 1 << (deg - 1)),
                    x,
                    y,
                    pq,
                    omegas,
                    new LocalMemory(32 << deg),
                    512,
                    lgp,
                    deg,
                    maxDeg);
            x.setInPlace(y);
        }
        scope.launch(module.kernel("F_mul_by_field"), Grid.covering(512), x, 512, FIELD.element(-1));
        assertEquals(
                Naive.polynomials(FIELD).transform(coefficients, domain.root().toBigInteger(), BigInteger.ONE),
                Naive.of(x.neg()));
    }

    @Test
    void theStandAloneMsmAndPointFftLaunchAsDocumented() {
        Curve curve = Bn254.G1;
        KernelModule module = compile(new SourceBuilder()
                .addCurve("P", curve)
                .addMsm(curve)
                .addPointFft(curve)
                .append("""
                KERNEL void to_affine(GLOBAL P_affine* out, GLOBAL const P_jacobian* in) { out[GET_GLOBAL_ID()] = P_to_affine(in[GET_GLOBAL_ID()]); }"""));
        List<BigInteger> logs = Naive.polynomials(FIELD).random(21, random);
        FieldVector scalars = scope.random(FIELD, 21, 1);
        PointVector bases = scope.points(
                curve,
                Naive.elements(FIELD, logs).stream().map(curve.generator()::mul).toList());
        DeviceBuffer exponents =
                scope.buffer(21 * 32).setInPlace(MemorySegment.ofArray(scalars.toBytes(Encoding.LITTLE_ENDIAN)));
        int windows = 52;
        DeviceBuffer results = scope.buffer(2 * windows * 96);
        scope.launch(
                module.kernel("P_multiexp"),
                Grid.covering(2 * windows),
                bases,
                scope.buffer(2 * windows * 31 * 96),
                results,
                exponents,
                21,
                2,
                windows,
                5);
        List<Point> sums = normalize(module, results, 2 * windows);
        Point total = curve.infinity();
        for (int window = 0; window < windows; window++) {
            total = total.mul(1L << Math.min(5, 256 - 5 * window))
                    .add(sums.get(window))
                    .add(sums.get(windows + window));
        }
        assertEquals(
                Naive.multiple(curve, Naive.polynomials(FIELD).innerProduct(logs, Naive.of(scalars))), Naive.of(total));

        FieldElement root = Domain.of(FIELD, 4).root();
        DeviceBuffer values = scope.buffer(4 * 96);
        scope.launch(
                module.kernel("P_radix_fft"),
                new Grid(1, 2),
                results,
                values,
                scope.powers(FIELD.one(), root, 2),
                scope.vector(FIELD, List.of(root, root.square())),
                new LocalMemory(4 * 96),
                4,
                0,
                2,
                2);
        assertEquals(
                IntStream.range(0, 4)
                        .mapToObj(i -> IntStream.range(0, 4)
                                .mapToObj(j -> sums.get(j).mul(root.pow(i * j)))
                                .reduce(curve.infinity(), Point::add))
                        .toList(),
                normalize(module, values, 4));
    }

    @Test
    void aKernelChangesASliceAndRefusesWrongArguments() {
        KernelModule module = compile(new SourceBuilder().addField("F", FIELD).append(SQUARE));
        Kernel square = module.kernel("square");
        FieldVector x = scope.vector(FIELD, 2, 3, 4, 5);
        scope.launch(square, Grid.covering(2), x.slice(1, 3), 2);
        assertArrayEquals(new long[] {2, 9, 16, 5}, x.toLongs());
        assertRefused("arguments", () -> scope.launch(square, Grid.covering(4), x));
        assertRefused("bytes", () -> scope.launch(square, Grid.covering(4), x, 4L));
        assertRefused("layout", () -> scope.launch(square, Grid.covering(4), scope.zeros(Bls12381.FR, 4), 4));
        assertRefused("no KERNEL", () -> module.kernel("cube"));
    }

    @Test
    void aCompileErrorPointsAtTheCallersLine() {
        SourceBuilder source =
                new SourceBuilder().addField("F", FIELD).append("mine.cl", "\n\nKERNEL void f() { missing = 1; }");
        String log = assertThrows(DeviceException.class, () -> compile(source)).getMessage();
        assertTrue(log.matches("(?s).*mine\\.cl[:(]3.*missing.*"), log);
        try (Engine java = Engine.open("cpu")) {
            assertTrue(assertThrows(DeviceException.class, () -> java.compile(source))
                    .getMessage()
                    .contains("need CUDA or OpenCL"));
        }
    }

    @Test
    void aFatbinRunsUnderCudaAndIsRefusedElsewhere(@TempDir Path folder) throws IOException {
        SourceBuilder source = new SourceBuilder().addField("F", FIELD).append(SQUARE);
        assertRefused("not a fatbin", () -> engine.load(source, new byte[100]));
        if (engine.device().kind() == Device.Kind.CUDA) {
            assumeTrue(Machine.hasProgram("nvcc"), "needs nvcc");
            Path input = Files.writeString(folder.resolve("square.cu"), source.build(Target.CUDA, LimbWidth.BITS_32));
            Path output = folder.resolve("square.fatbin");
            Machine.succeed(
                    new ProcessBuilder("nvcc", "--fatbin", "-arch=native", "-o", output.toString(), input.toString()));
            FieldVector x = scope.vector(FIELD, -3);
            scope.launch(engine.load(source, Files.readAllBytes(output)).kernel("square"), Grid.covering(1), x, 1);
            assertEquals(FIELD.element(9), x.get(0));
        }
    }

    private List<Point> normalize(KernelModule module, DeviceBuffer jacobian, int count) {
        PointVector affine = scope.points(Bn254.G1, List.of()).pad(count);
        scope.launch(module.kernel("to_affine"), new Grid(count, 1), affine, jacobian);
        return affine.toList();
    }

    @Test
    void aPortedKernelSharesItsLocalArrayAndAFieldMayHaveTheNameOfAVariable() {
        Kernel mirror = compile(new SourceBuilder()
                        .addField("table", Bn254.FR)
                        .addField("x", Bn254.FP)
                        .addField("r", Bn254.FP2)
                        .addCurve(Bn254.G1)
                        .append("""
            DEVICE inline table twice(LOCAL table* at) { return table_double(*at); }
            KERNEL void mirror(GLOBAL table* values) {
              LOCAL table tile[64];
              tile[GET_LOCAL_ID()] = values[GET_GLOBAL_ID()];
              BARRIER_LOCAL();
              values[GET_GLOBAL_ID()] = twice(tile + 63 - GET_LOCAL_ID());
            }"""))
                .kernel("mirror");
        FieldVector values = scope.vector(Bn254.FR, LongStream.range(0, 64).toArray());
        scope.launch(mirror, new Grid(1, 64), values);
        assertArrayEquals(LongStream.range(0, 64).map(i -> 2 * (63 - i)).toArray(), values.toLongs());
    }
}

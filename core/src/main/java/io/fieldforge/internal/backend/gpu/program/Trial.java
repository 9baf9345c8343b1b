package io.fieldforge.internal.backend.gpu.program;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.ForcedPlan;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.ElementCodec;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One run of a program's exercise on one back end: its inputs, which are the same in every run, and its results. */
public final class Trial implements AutoCloseable {
    private final DeviceStream stream;
    private final Workspace temporary;
    private final Random random = new Random(1);
    private final List<Result> results = new ArrayList<>();

    /** A stream that runs programs. */
    public interface Launcher {
        /** Launches at least {@code threads}. */
        <P extends EngineProgram> void launch(P program, long threads, Launch<P> launch);
    }

    /** What an operation gave. Byte arrays are wrapped, so that they compare by content. */
    public record Result(String operation, Object value) {}

    public Trial(DeviceStream stream) {
        this.stream = stream;
        this.temporary = stream.workspace();
    }

    public List<Result> results() {
        return results;
    }

    @Override
    public void close() {
        temporary.close();
    }

    public DeviceStream stream() {
        return stream;
    }

    public Workspace temporary() {
        return temporary;
    }

    public FieldElement element(Field field) {
        FieldElement element = field.random(random);
        return element.isZero() ? field.one() : element;
    }

    /** 1, −1, and then random elements. None is zero. */
    public Span elements(Field field, int count) {
        return upload(
                field,
                Stream.concat(Stream.of(field.one(), field.one().neg()), Stream.generate(() -> element(field)))
                        .limit(count)
                        .toList());
    }

    public Span upload(Field field, List<FieldElement> elements) {
        return upload(
                new ElementCodec(field, Encoding.MONTGOMERY).packAll(elements), field.byteLength(Encoding.MONTGOMERY));
    }

    /** Small multiples of the generator, over and over: among them are infinity, and equal and opposite neighbours. */
    public Span points(Curve curve, int count) {
        Point g = curve.generator();
        List<Point> cycle = List.of(g.doubled(), g, g, g.neg(), curve.infinity(), g.mul(5), g.mul(-11));
        FieldElement zero = curve.baseField().zero();
        Span coordinates = upload(
                curve.baseField(),
                IntStream.range(0, count)
                        .mapToObj(i -> cycle.get(i % cycle.size()))
                        .flatMap(point -> point.isInfinity() ? Stream.of(zero, zero) : Stream.of(point.x(), point.y()))
                        .toList());
        return new Span(coordinates.buffer(), 0, count, 2 * coordinates.itemBytes());
    }

    public Span longs(long... values) {
        return upload(MemorySegment.ofArray(values).toArray(JAVA_BYTE), Long.BYTES);
    }

    public Span randomBytes(int count, int itemBytes) {
        byte[] bytes = new byte[count * itemBytes];
        random.nextBytes(bytes);
        return upload(bytes, itemBytes);
    }

    public Span upload(byte[] bytes, int itemBytes) {
        Span span = temporary.allocate(bytes.length / itemBytes, itemBytes);
        stream.upload(span, MemorySegment.ofArray(bytes));
        return span;
    }

    /** For an exercise that runs on the device alone. */
    public <P extends EngineProgram> void launch(P program, long threads, Launch<P> launch) {
        ((Launcher) stream).launch(program, threads, launch);
    }

    /** Records what {@code operation} writes to zeroed memory like {@code model}. */
    public void record(String name, Span model, Consumer<Span> operation) {
        Span out = temporary.zeroed(model.length(), model.itemBytes());
        operation.accept(out);
        record(name, ByteBuffer.wrap(stream.download(out).toArray(JAVA_BYTE)));
    }

    public void record(String name, Object value) {
        results.add(new Result(name, value));
    }

    /** Records an MSM of {@code terms} under a plan, with scalars of 16 bits and both signs. */
    public void recordShortMsm(String name, Curve curve, MsmJob.Form form, int terms, ForcedPlan plan) {
        recordMsm(name, curve, form, shortScalars(curve, terms), plan);
    }

    /** As {@link #recordShortMsm}, for rows of three terms. */
    public void recordShortMsms(String name, Curve curve, MsmJob.Form form, int rows, ForcedPlan plan) {
        MsmJob job = job(curve, form, shortScalars(curve, 3 * rows), rows);
        record(
                name,
                points(curve, rows),
                out -> plan.run(() -> {
                    stream.curve(curve).msm(out, job);
                    return out;
                }));
    }

    private Span shortScalars(Curve curve, int count) {
        PrimeField field = curve.scalarField();
        return upload(
                field,
                random.longs(count, -1 << 15, 1 << 15).mapToObj(field::element).toList());
    }

    /** The points in a form, or as they are on a back end that does not add in it. */
    public Span inForm(MsmJob.Form form, Curve curve, Span points) {
        if (keptForm(form, curve) == MsmJob.Form.AFFINE) {
            return points;
        }
        Span bases = temporary.allocate(points.length(), form.bytes(curve));
        stream.curve(curve).edwards().orElseThrow().convert(bases, points);
        return bases;
    }

    private MsmJob.Form keptForm(MsmJob.Form wanted, Curve curve) {
        return stream.curve(curve).edwards().isPresent() ? wanted : MsmJob.Form.AFFINE;
    }

    private MsmJob job(Curve curve, MsmJob.Form form, Span scalars, int rows) {
        int terms = (int) scalars.length() / rows;
        MsmJob.Table oneCopy = new MsmJob.Table(1, 0, 0, false, keptForm(form, curve));
        return new MsmJob(inForm(form, curve, points(curve, terms)), oneCopy, 1, 0, scalars, rows, terms);
    }

    public void recordMsm(String name, Curve curve, MsmJob.Form form, Span scalars, ForcedPlan plan) {
        MsmJob job = job(curve, form, scalars, 1);
        record(name, plan.run(() -> stream.curve(curve).msm(job)));
    }

    public List<FieldElement> randomElements(Field field, int count) {
        return Stream.generate(() -> element(field)).limit(count).toList();
    }

    public boolean holds(Span span, List<FieldElement> expected) {
        byte[] bytes = new ElementCodec(expected.getFirst().field(), Encoding.MONTGOMERY).packAll(expected);
        return Arrays.equals(bytes, stream.download(span).toArray(JAVA_BYTE));
    }
}

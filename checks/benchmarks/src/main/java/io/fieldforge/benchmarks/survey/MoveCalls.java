package io.fieldforge.benchmarks.survey;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.DeviceBuffer;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.IndexVector;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Calls that move items and compute nothing: within a device, and between it and the host. */
final class MoveCalls {
    /** Memory serves no less than a cache line, and a random one at half of its speed. */
    private static final int SCATTERED_BYTES = 128;

    /** Lists of host values are this many times shorter than vectors, to spare the heap. */
    private static final int LIST_SHARE = 16;

    private static final int PART_LENGTH = 1000;

    private MoveCalls() {}

    static Cost scattered(Sample s) {
        return new Cost(0, (double) s.length * (SCATTERED_BYTES + Long.BYTES), 0, 0);
    }

    static void onDevice(Sample s) {
        FieldVector batch = s.batch(s.field, 1);
        FieldVector a = s.withoutRows(batch);
        FieldVector same = a.copy();
        FieldVector w = a.copy();
        FieldVector zeros = s.scope.zeros(s.field, s.length);
        long height = s.rows > 1 ? s.rows : 1L << (int) (Sample.log2(s.rowLength) / 2);
        IndexVector indices =
                s.scope.indices(new Random(1).longs(s.length, 0, s.length).toArray());
        s.add("zeros", s.each(0, 1), () -> s.scope.zeros(s.field, s.length));
        s.add("copy", s.each(0, 2), a::copy);
        s.addInPlace("setInPlace", s.each(0, 2), a, w, v -> v.setInPlace(same));
        s.add("concat", s.each(0, 4), () -> a.concat(a));
        s.add("pad", s.each(0, 3), () -> a.pad(2 * s.length));
        s.add("extendRows", s.each(0, 3), () -> batch.extendRows(4, 8));
        s.add("rotate", s.each(0, 2), () -> a.rotate(5));
        s.add("repeat", s.each(0, 1), () -> a.slice(0, 3).repeat(s.length / 3));
        s.add("repeatRows", s.each(0, 3), () -> batch.repeatRows(4, 2));
        s.add("reverse", s.each(0, 2), a::reverse);
        s.add("columns", s.each(0, 1.5), () -> batch.columns(4, 1, 3));
        s.add("transpose", s.each(0, 2), () -> batch.transpose(height, batch.length() / height));
        s.add("transpose/thin", s.each(0, 2), () -> batch.transpose(batch.length() / 4, 4));
        s.add("bitReverse", s.each(0, 2), () -> s.rows == 1 ? batch.bitReverse() : batch.bitReverse(s.rowLength));
        FieldVector odd = batch.slice(0, batch.length() / VectorCalls.ODD_ROW * VectorCalls.ODD_ROW);
        s.add(
                "transpose/odd",
                s.each(0, 2),
                () -> odd.transpose(odd.length() / VectorCalls.ODD_ROW, VectorCalls.ODD_ROW));
        s.add("bitReverse/8", s.each(0, 2), () -> batch.bitReverse(8));
        s.add("gather", s.each(0, 1).plus(scattered(s)), () -> a.gather(indices));
        s.add("firstDifference", s.each(0, 2), () -> a.firstDifference(same));
        s.add("contentEquals", s.each(0, 2), () -> a.contentEquals(same));
        s.add("trimmedLength", s.each(0, 1), zeros::trimmedLength);
    }

    private static List<MemorySegment> inParts(MemorySegment whole, int elementBytes) {
        long each = (long) PART_LENGTH * elementBytes;
        return LongStream.iterate(0, from -> from < whole.byteSize(), from -> from + each)
                .mapToObj(from -> whole.asSlice(from, Math.min(each, whole.byteSize() - from)))
                .toList();
    }

    static void transfers(Sample s) {
        FieldVector a = s.vector(s.field, 1);
        int size = s.field.byteLength(Encoding.BIG_ENDIAN);
        byte[] bytes = a.toBytes(Encoding.BIG_ENDIAN);
        MemorySegment memory = Arena.ofAuto().allocate(bytes.length);
        MemorySegment target = Arena.ofAuto().allocate(bytes.length);
        a.copyTo(memory, Encoding.LITTLE_ENDIAN);
        int[] ints = new Random(1).ints(s.length, 0, 1 << 30).toArray();
        long[] longs = IntStream.of(ints).asLongStream().toArray();
        FieldVector few = a.slice(0, Math.ceilDiv(s.length, LIST_SHARE));
        List<FieldElement> list = List.copyOf(few.toList());
        Cost converted = s.each(1.0 / s.field.degree(), 2);
        Cost listed = s.hostValues().plus(s.transfer(size)).times(1.0 / LIST_SHARE);
        s.add(
                "vector/bytes",
                converted.plus(s.transfer(size)),
                () -> s.scope.vector(s.field, bytes, Encoding.BIG_ENDIAN));
        s.add(
                "vector/segment",
                converted.plus(s.transfer(size)),
                () -> s.scope.vector(s.field, memory, Encoding.LITTLE_ENDIAN));
        List<MemorySegment> parts = inParts(memory, size);
        List<MemorySegment> targets = inParts(target, size);
        s.add(
                "vector/segments",
                converted.plus(s.transfer(size)),
                () -> s.scope.vector(s.field, parts, Encoding.LITTLE_ENDIAN));
        s.add("vector/ints", converted.plus(s.transfer(Integer.BYTES)), () -> s.scope.vector(s.field, ints));
        s.add("vector/longs", converted.plus(s.transfer(Long.BYTES)), () -> s.scope.vector(s.field, longs));
        s.add("unsignedVector", converted.plus(s.transfer(Long.BYTES)), () -> s.scope.unsignedVector(s.field, longs));
        s.add("vector/list", listed, () -> s.scope.vector(s.field, list));
        // The indices are read once more, to check them.
        s.add("indices", s.transfer(2 * Long.BYTES), () -> s.scope.indices(longs));
        s.add("get", Cost.NONE, () -> a.get(s.length / 2));
        s.add("toList", listed, () -> List.copyOf(few.toList()));
        // The JVM clears a new array before it is written.
        s.add("toBytes", converted.plus(s.transfer(2 * size)), () -> a.toBytes(Encoding.BIG_ENDIAN));
        s.add("copyTo", converted.plus(s.transfer(size)), () -> {
            a.copyTo(target, Encoding.LITTLE_ENDIAN);
            return target;
        });
        s.add("copyTo/segments", converted.plus(s.transfer(size)), () -> {
            a.copyTo(targets, Encoding.LITTLE_ENDIAN);
            return target;
        });
        s.add("DeviceBuffer", s.transfer(4 * size), () -> {
            DeviceBuffer buffer = s.scope.buffer(bytes.length).setInPlace(memory);
            buffer.copyTo(target);
            return buffer.toBytes();
        });
        // A digit takes twice its bytes.
        s.add("toDigits", s.each(1.0 / s.field.degree(), 3), a::toDigits);
        if (s.field.degree() == 1) {
            FieldVector small =
                    s.scope.vector(s.field, IntStream.of(ints).map(i -> i / 2).toArray());
            s.add("toLongs", converted.plus(s.transfer(2 * Long.BYTES)), small::toLongs);
            s.add("toInts", converted.plus(s.transfer(2 * Integer.BYTES)), small::toInts);
            s.add("toIntegers", s.each(1, 1 + (double) Long.BYTES / size), small::toIntegers);
        }
    }
}

package io.fieldforge.backend.gpu;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.backend.PolynomialOps;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.codegen.internal.Template;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One program of the engine: files of {@code kernels/}, after the arithmetic of a field (as FIELD) or of a curve (as
 * POINT, FIELD and SCALAR), and after some macros.
 */
public record KernelFile(
        List<String> names, @Nullable Field field, @Nullable Curve curve, String macros) {
    /** The bytes of an affine point above which its formulas need all the registers that a thread can have. */
    private static final int NARROW_POINT_BYTES = 96;

    static final int MERGE_FAN_IN = 4;
    /** Each slice costs one more full addition, which a shorter one would not repay. */
    static final int MIN_SLICE = 8;
    /** The entries, or the counts, that one thread of the sort takes. */
    static final int SORT_ITEMS = 11;

    /** The counters of a group of the sort. With them, a tile takes 30 of the 32 KiB that OpenCL promises. */
    static final int SORT_SLOTS = 1024;

    /** Every program that an engine may compile for a curve and its scalar field, but for sumcheck's. */
    public static List<KernelFile> allFor(Curve curve) {
        PrimeField scalars = curve.scalarField();
        return List.of(
                moves(Integer.BYTES),
                moves(scalars.byteLength(Encoding.MONTGOMERY)),
                of("convert", scalars),
                of("vector", scalars),
                of("polynomial", scalars),
                ntt(scalars, GpuPolynomialOps.logTile(scalars, Integer.MAX_VALUE), Kernels.HEAVY, List.of()),
                sort(scalars),
                pairs(curve, Kernels.HEAVY),
                buckets(curve),
                of("points", curve),
                of("point_check", curve),
                of("point_fft", curve));
    }

    static KernelFile of(String name, Field field) {
        return new KernelFile(List.of(name), field, null, "");
    }

    static KernelFile of(String name, Curve curve) {
        return new KernelFile(List.of(name), null, curve, define("MIN_GROUPS", groupsPerUnit(curve)));
    }

    static KernelFile moves(int itemBytes) {
        return new KernelFile(
                List.of("moves"), null, null, define("CHUNK_WORDS", chunkBytes(itemBytes) / Integer.BYTES));
    }

    /** With the words of a {@code pass_shape}, the kernel serves that shape alone. */
    static KernelFile ntt(Field field, int logTile, int groupSize, List<Integer> shape) {
        int bytes = field.byteLength(Encoding.MONTGOMERY);
        boolean narrow = bytes <= Long.BYTES;
        String macros = define("LOG_TILE", logTile)
                + define("GROUP_SIZE", groupSize)
                + define("RADIX_BITS", narrow ? 4 : bytes <= 48 ? 2 : 1)
                + define("MIN_GROUPS", narrow ? 3 : bytes <= 32 ? 7 : 1)
                + define("SCALING_PRODUCT", narrow ? "FIELD_mul" : "FIELD_mul_called")
                + define("ROUND_LOOP", narrow && !shape.isEmpty() ? "UNROLL" : "NO_UNROLL")
                + define(
                        "SHAPE",
                        shape.isEmpty()
                                ? "given"
                                : shape.stream().map(String::valueOf).collect(Collectors.joining(", ", "{", "}")));
        return new KernelFile(List.of("ntt"), field, null, macros);
    }

    static KernelFile pairs(Curve curve, int groupSize) {
        return new KernelFile(
                List.of("msm_pairs"),
                null,
                curve,
                define("GROUP_SIZE", groupSize)
                        + define(
                                "PIECE_BYTES",
                                chunkBytes(curve.baseField().primeField().byteLength(Encoding.MONTGOMERY)))
                        + define("MIN_GROUPS", pairGroupsPerUnit(curve)));
    }

    /** Affine addition keeps fewer values than XYZZ. */
    static int pairGroupsPerUnit(Curve curve) {
        return groupsPerUnit(curve) >= 3 ? 4 : 2;
    }

    static KernelFile sort(PrimeField scalars) {
        return new KernelFile(
                List.of("msm_sort"),
                scalars,
                null,
                define("ITEMS", SORT_ITEMS) + define("SLOTS", SORT_SLOTS) + define("MIN_GROUPS", 4));
    }

    static KernelFile buckets(Curve curve) {
        String macros = define("MIN_GROUPS", groupsPerUnit(curve))
                + define("FAN_IN", MERGE_FAN_IN)
                + define("MIN_SLICE", MIN_SLICE);
        return new KernelFile(List.of("xyzz", "msm_buckets"), null, curve, macros);
    }

    static KernelFile sumcheck(Field field, List<PolynomialOps.Term> terms, int tables) {
        return new KernelFile(List.of("sumcheck"), field, null, SumcheckSource.macros(terms, tables));
    }

    /** The widest piece, up to 16 bytes, that items can be moved in. */
    static int chunkBytes(int itemBytes) {
        return Integer.lowestOneBit(itemBytes | 16);
    }

    /** How many groups of 128 threads of point formulas one multiprocessor runs. */
    static int groupsPerUnit(Curve curve) {
        return curve.byteLength(Encoding.MONTGOMERY) <= NARROW_POINT_BYTES ? 3 : 2;
    }

    public SourceBuilder source() {
        SourceBuilder source = new SourceBuilder();
        if (field != null) {
            source.addField("FIELD", field);
        }
        if (curve != null) {
            source.addField("FIELD", curve.baseField())
                    .addField("SCALAR", curve.scalarField())
                    .addCurve("POINT", curve);
        }
        source.append("span.cl", Template.read("span")).append("macros", macros);
        names.forEach(name -> source.append(name + ".cl", Template.read(name)));
        return source;
    }

    private static String define(String name, Object value) {
        return "#define " + name + " " + value + "\n";
    }
}

package io.fieldforge.plonk;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.IndexVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.compute.SparseMatrix;
import io.fieldforge.spi.sections.Cursor;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * From a circuit's wires to the three columns of its gates, on the device. The additions are sorted by how many others they wait for,
 * so that each such level is one product with a sparse matrix. It belongs to the engine.
 */
final class Wiring implements AutoCloseable {
    /** A sum of 2^32 terms would need half as many. */
    private static final int MAX_LEVELS = 64;

    private final int circuitWires;
    private final int wires;
    private final List<SparseMatrix> levels = new ArrayList<>();
    private final IndexVector columns;

    /** Where each addition's wire lies among all, once they are sorted. */
    private final int[] places;

    Wiring(Scope scope, Zkey file) {
        wires = file.wires;
        circuitWires = wires - file.additions;
        Field field = file.key.rows().field();
        int each = field.byteLength(Encoding.MONTGOMERY);
        Cursor additions = new Cursor(
                file.sections.open(Zkey.ADDITIONS).items(file.additions, 2 * (Integer.BYTES + each)), "the additions");
        int[] operands = new int[2 * file.additions];
        int[] depths = new int[file.additions];
        ByteArrayOutputStream factors = new ByteArrayOutputStream();
        for (int i = 0; i < file.additions; i++) {
            for (int k = 2 * i; k < 2 * i + 2; k++) {
                operands[k] = requireUnder(additions.count(), circuitWires + i);
                depths[i] = Math.max(
                        depths[i],
                        operands[k] < circuitWires
                                ? 0
                                : requireUnder(depths[operands[k] - circuitWires] + 1, MAX_LEVELS));
            }
            factors.writeBytes(additions.bytes(2 * each));
        }
        Collection<List<Integer>> byDepth = IntStream.range(0, file.additions)
                .boxed()
                .collect(Collectors.groupingBy(i -> depths[i], TreeMap::new, Collectors.toList()))
                .values();
        places = new int[file.additions];
        int next = circuitWires;
        for (int addition : byDepth.stream().flatMap(List::stream).toList()) {
            places[addition] = next++;
        }
        FieldVector coefficients =
                SnarkJson.named("the additions", () -> scope.vector(field, factors.toByteArray(), Encoding.MONTGOMERY));
        columns = scope.indices(readColumns(file)).share();
        for (List<Integer> level : byDepth) {
            long[] terms = level.stream()
                    .flatMapToLong(i -> LongStream.of(2L * i, 2L * i + 1))
                    .toArray();
            levels.add(SparseMatrix.of(
                    level.size(),
                    wires,
                    IntStream.range(0, terms.length).map(k -> k / 2).toArray(),
                    LongStream.of(terms)
                            .mapToInt(k -> placeOf(operands[(int) k]))
                            .toArray(),
                    coefficients.gather(scope.indices(terms))));
        }
    }

    int circuitWires() {
        return circuitWires;
    }

    /** The columns a, b and c, one after another. In them wire 0 is 0 and not 1, since constants are in the selectors. */
    FieldVector columns(FieldVector circuit) {
        return circuit.scope().tidy(() -> {
            FieldVector all = circuit.pad(wires);
            all.slice(0, 1).mulInPlace(all.field().zero());
            long done = circuitWires;
            for (SparseMatrix level : levels) {
                all.slice(done, done + level.rows()).setInPlace(level.mul(all));
                done += level.rows();
            }
            return all.gather(columns);
        });
    }

    @Override
    public void close() {
        levels.forEach(SparseMatrix::close);
        columns.close();
    }

    private long[] readColumns(Zkey file) {
        int rows = (int) file.key.rows().size();
        long[] indices = new long[Gates.WIRES * rows];
        for (int column = 0; column < Gates.WIRES; column++) {
            MemorySegment map = file.sections.open(Zkey.FIRST_WIRE_MAP + column).items(file.gates, Integer.BYTES);
            for (int row = 0; row < file.gates; row++) {
                indices[column * rows + row] = placeOf(requireUnder(map.getAtIndex(Cursor.INT, row), wires));
            }
        }
        return indices;
    }

    private int placeOf(int wire) {
        return wire < circuitWires ? wire : places[wire - circuitWires];
    }

    private static int requireUnder(int value, int limit) {
        if (value < 0 || value >= limit) {
            throw new InvalidInputException(
                    "the key is damaged: a gate or an addition uses a wire that it cannot have");
        }
        return value;
    }
}

package io.fieldforge.stark;

import io.fieldforge.algebra.Domain;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.Merkle;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The extensions of some matrices. Those of one height lie side by side in one block, so that they are transformed, hashed and queried together. */
final class Extensions {
    private final List<Matrix> blocks;
    private final List<Place> places = new ArrayList<>();

    /** A matrix is some columns of a block. */
    private record Place(int block, int firstColumn, int width) {}

    /** The shapes are those of the extended matrices, and there is a block for each height, in the order in which they first have it. */
    Extensions(List<Matrix> blocks, List<Matrix.Shape> shapes) {
        this.blocks = blocks;
        List<Long> heights =
                blocks.stream().map(block -> block.shape().height()).toList();
        int[] used = new int[blocks.size()];
        for (Matrix.Shape shape : shapes) {
            int block = heights.indexOf(shape.height());
            places.add(new Place(block, used[block], shape.width()));
            used[block] += shape.width();
        }
    }

    static Extensions of(List<Matrix> matrices, List<Domain> domains, int blowup) {
        Map<Long, List<Integer>> byHeight = IntStream.range(0, matrices.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        i -> matrices.get(i).shape().height(), LinkedHashMap::new, Collectors.toList()));
        return new Extensions(
                byHeight.values().stream()
                        .map(group -> extend(
                                group.stream().map(matrices::get).toList(),
                                group.stream().map(domains::get).toList(),
                                blowup))
                        .toList(),
                matrices.stream()
                        .map(matrix -> new Matrix.Shape(
                                matrix.shape().height() * blowup, matrix.shape().width()))
                        .toList());
    }

    List<Matrix> blocks() {
        return blocks;
    }

    /** A view of each matrix. */
    List<Matrix> matrices() {
        return places.stream()
                .map(place -> {
                    Matrix block = blocks.get(place.block);
                    long height = block.shape().height();
                    return Matrix.ofColumns(
                            block.columns()
                                    .slice(place.firstColumn * height, (place.firstColumn + place.width) * height),
                            place.width);
                })
                .toList();
    }

    /** From a row of each block to a row of each matrix. */
    Merkle.Query split(Merkle.Query query) {
        return new Merkle.Query(places.stream()
                .map(place -> query.rows().get(place.block).subList(place.firstColumn, place.firstColumn + place.width))
                .toList());
    }

    private static Matrix extend(List<Matrix> matrices, List<Domain> domains, int blowup) {
        Matrix first = matrices.getFirst();
        if (matrices.size() == 1) {
            return first.extend(domains.getFirst(), blowup);
        }
        long height = first.shape().height();
        int width = matrices.stream().mapToInt(matrix -> matrix.shape().width()).sum();
        Scope scope = first.scope();
        Domain larger =
                Domain.of(first.field(), height * blowup).coset(first.field().generator());
        return Matrix.ofColumns(
                scope.tidy(() -> {
                    FieldVector coefficients = scope.zeros(first.field(), height * width);
                    long transformed = 0;
                    long filled = 0;
                    for (int i = 0; i < matrices.size(); i++) {
                        try (FieldVector columns = matrices.get(i).columns()) {
                            coefficients
                                    .slice(filled, filled + columns.length())
                                    .setInPlace(columns);
                            filled += columns.length();
                        }
                        // Neighbours on one domain share a transform.
                        if (i + 1 == matrices.size() || !domains.get(i + 1).equals(domains.get(i))) {
                            coefficients.slice(transformed, filled).inverseNttInPlace(domains.get(i));
                            transformed = filled;
                        }
                    }
                    return coefficients.paddedNtt(height, larger, Ordering.NATURAL_TO_REVERSED);
                }),
                width);
    }
}

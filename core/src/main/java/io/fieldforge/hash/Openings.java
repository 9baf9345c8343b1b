package io.fieldforge.hash;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.FieldTransfer;
import io.fieldforge.internal.compute.Region;
import io.fieldforge.internal.driver.Span;
import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Opens rows of several trees. The positions of all entries and digests go to the device together, and all that is there comes back together. */
final class Openings {
    private final List<MerkleTree.Rows> requests;
    private final TreeHash hash;
    private final PrimeField field;
    private final List<Source> entries = new ArrayList<>();
    private final List<Source> siblings = new ArrayList<>();

    /** Some items of a matrix, or of a tree's digests. */
    private record Source(Region items, long[] positions) {}

    Openings(List<MerkleTree.Rows> requests) {
        this.requests = requests;
        hash = requests.getFirst().tree().hash();
        field = requests.getFirst().tree().matrices().getFirst().field();
        for (MerkleTree.Rows request : requests) {
            MerkleTree tree = request.tree();
            long[] indices = request.indices();
            if (!tree.hash().equals(hash) || !tree.matrices().getFirst().field().equals(field)) {
                throw new InvalidInputException(
                        "trees that are opened together must be of one Merkle, and over one field");
            }
            tree.levels().requireRows(indices);
            for (Matrix matrix : tree.matrices()) {
                long[] rows = LongStream.of(indices)
                        .map(leaf -> tree.levels().above(leaf, matrix.shape().height()))
                        .toArray();
                entries.add(new Source(matrix.entries(), matrix.positionsOf(rows)));
            }
            siblings.add(new Source(tree.digests(), tree.levels().missingSiblings(indices)));
        }
    }

    List<Merkle.Opening> gather(Call call) {
        LongBuffer all = LongBuffer.allocate(Math.addExact(count(entries), count(siblings)));
        Stream.concat(entries.stream(), siblings.stream()).forEach(source -> all.put(source.positions));
        Span positions = call.temporary().allocate(all.capacity(), Long.BYTES);
        call.stream().upload(positions, MemorySegment.ofArray(all.array()));
        Span ofEntries = gather(call, entries, positions);
        Span ofSiblings = gather(call, siblings, positions.from(ofEntries.length()));
        return split(
                new FieldTransfer(call, field).toList(ofEntries),
                ofSiblings.length() == 0 ? List.of() : hash.download(call, ofSiblings));
    }

    private List<Merkle.Opening> split(List<FieldElement> values, List<Digest> digests) {
        List<Merkle.Opening> openings = new ArrayList<>();
        int nextValue = 0;
        int nextDigest = 0;
        for (MerkleTree.Rows request : requests) {
            MerkleTree tree = request.tree();
            long[] indices = request.indices();
            List<List<List<FieldElement>>> rows = Stream.<List<List<FieldElement>>>generate(ArrayList::new)
                    .limit(indices.length)
                    .toList();
            for (Matrix matrix : tree.matrices()) {
                for (List<List<FieldElement>> query : rows) {
                    query.add(
                            values.subList(nextValue, nextValue + matrix.shape().width()));
                    nextValue += matrix.shape().width();
                }
            }
            int end = nextDigest + siblings.get(openings.size()).positions.length;
            openings.add(new Merkle.Opening(
                    rows.stream().map(List::copyOf).map(Merkle.Query::new).toList(), digests.subList(nextDigest, end)));
            nextDigest = end;
        }
        return List.copyOf(openings);
    }

    private static Span gather(Call call, List<Source> sources, Span positions) {
        Span items = call.temporary()
                .allocate(count(sources), sources.getFirst().items.itemBytes());
        long done = 0;
        for (Source source : sources) {
            int count = source.positions.length;
            if (count > 0) {
                call.stream()
                        .moves()
                        .gather(items.slice(done, count), call.read(source.items), positions.slice(done, count));
            }
            done += count;
        }
        return items;
    }

    private static int count(List<Source> sources) {
        return sources.stream().mapToInt(source -> source.positions.length).reduce(0, Math::addExact);
    }
}

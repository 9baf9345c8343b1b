package io.fieldforge.internal.values;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/** Elements that stay words until they are read, since an object for each takes up to six times the memory. Immutable. */
public final class ElementList extends AbstractList<FieldElement> implements RandomAccess {
    private final HostField host;
    private final List<Rows> pieces;
    private final int first;
    private final int size;

    /** Each piece fills its array, and all but the last are equally long. They must not be changed afterwards. */
    public ElementList(HostField host, List<Rows> pieces, int size) {
        this(host, pieces, 0, size);
    }

    private ElementList(HostField host, List<Rows> pieces, int first, int size) {
        this.host = host;
        this.pieces = pieces;
        this.first = first;
        this.size = size;
    }

    /** As {@link List#copyOf}, which would make an object of each element. */
    public static List<FieldElement> copyOf(List<FieldElement> elements) {
        return elements instanceof ElementList ? elements : List.copyOf(elements);
    }

    @Override
    public FieldElement get(int index) {
        int position = first + Objects.checkIndex(index, size);
        int width = pieces.getFirst().step();
        int pieceLength = pieces.getFirst().words().length / width;
        return host.element(pieces.get(position / pieceLength).get(position % pieceLength, width));
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public List<FieldElement> subList(int from, int to) {
        return new ElementList(host, pieces, first + Objects.checkFromToIndex(from, to, size), to - from);
    }
}

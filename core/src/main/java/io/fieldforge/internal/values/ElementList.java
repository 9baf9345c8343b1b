package io.fieldforge.internal.values;

import io.fieldforge.algebra.Field;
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

    public static boolean areAllIn(Field field, List<FieldElement> elements) {
        if (elements instanceof ElementList list) {
            return list.isEmpty() || list.getFirst().field().equals(field);
        }
        for (FieldElement element : elements) {
            if (!element.field().equals(field)) {
                return false;
            }
        }
        return true;
    }

    /** Writes elements to the first rows. Throws if one is in another field. */
    public static void copyWords(HostField host, List<FieldElement> elements, Rows target) {
        int done = 0;
        if (elements instanceof ElementList list && list.host == host) {
            for (int more; done < list.size; done += more) {
                Rows rest = list.rowsFrom(done);
                more = Math.min(list.size - done, (rest.words().length - rest.at()) / rest.step());
                target.from(done).setAll(more, rest, rest.step());
            }
            return;
        }
        for (FieldElement element : elements) {
            target.set(done++, host.words(element));
        }
    }

    @Override
    public FieldElement get(int index) {
        Rows rows = rowsFrom(Objects.checkIndex(index, size));
        return host.element(rows.get(0, rows.step()));
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public List<FieldElement> subList(int from, int to) {
        return new ElementList(host, pieces, first + Objects.checkFromToIndex(from, to, size), to - from);
    }

    /** They end with their piece. */
    private Rows rowsFrom(int index) {
        int pieceLength = pieces.getFirst().words().length / pieces.getFirst().step();
        return pieces.get((first + index) / pieceLength).from((first + index) % pieceLength);
    }
}

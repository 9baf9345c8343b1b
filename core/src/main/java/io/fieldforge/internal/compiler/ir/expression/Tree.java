package io.fieldforge.internal.compiler.ir.expression;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.compiler.ir.formula.Node;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;

/**
 * A node of a user's expression. Nodes are shared and trees can be very deep, so two are equal only if they are the same object,
 * and no walk over a tree recurses.
 */
public final class Tree {
    private final Label label;
    private final List<Tree> children;
    private final int depth;

    /** What a node does with its children. */
    public sealed interface Label {}

    /** What a name may be bound to. */
    public enum Role {
        COLUMN,
        PARAMETER,
        /** A name from text, which its binding decides on. */
        EITHER
    }

    public record Name(String text, Role role) implements Label {}

    /** An integer of any size, which stands for its residue. */
    public record Whole(BigInteger value) implements Label {}

    public record Element(FieldElement value) implements Label {}

    public record DomainPoint() implements Label {}

    /** The child's value that many rows further on. */
    public record Rotation(long rows) implements Label {}

    public record Power(long exponent) implements Label {}

    public record Operation(Node.Op op) implements Label {}

    private Tree(Label label, List<Tree> children) {
        this.label = label;
        this.children = children;
        this.depth = 1 + children.stream().mapToInt(child -> child.depth).max().orElse(0);
    }

    public static Tree of(Label label, Tree... children) {
        return new Tree(label, List.of(children));
    }

    public static Tree of(Node.Op op, Tree... operands) {
        return of(new Operation(op), operands);
    }

    /** The names in some trees, each once, from left to right. */
    public static SequencedSet<Name> names(List<Tree> roots) {
        SequencedSet<Name> names = new LinkedHashSet<>();
        Set<Tree> seen = new HashSet<>();
        Deque<Tree> open = new ArrayDeque<>(roots);
        while (!open.isEmpty()) {
            Tree next = open.pop();
            if (next.label instanceof Name name) {
                names.add(name);
            } else if (seen.add(next)) {
                next.children.reversed().forEach(open::push);
            }
        }
        return names;
    }

    public Label label() {
        return label;
    }

    List<Tree> children() {
        return children;
    }

    int depth() {
        return depth;
    }
}

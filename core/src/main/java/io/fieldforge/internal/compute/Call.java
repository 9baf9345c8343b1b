package io.fieldforge.internal.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.Scope;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.Transform;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.driver.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** One operation in a scope. It keeps its operands from being freed, and frees its results if it fails. */
public final class Call {
    private final ScopeState scope;
    private final DeviceStream stream;
    private final Workspace temporary;
    private final List<Allocation> retained = new ArrayList<>();
    private final List<Allocation> results = new ArrayList<>();
    private final List<Allocation> changed = new ArrayList<>();
    private Set<OpenTransform> open = Set.of();

    Call(ScopeState scope, DeviceStream stream) {
        this.scope = scope;
        this.stream = stream;
        this.temporary = stream.workspace();
    }

    public Scope scope() {
        return scope.scope();
    }

    public DeviceStream stream() {
        return stream;
    }

    public Workspace temporary() {
        return temporary;
    }

    public Span read(Region region) {
        return use(region, false);
    }

    public Span write(Region region) {
        changed.add(region.allocation());
        return use(region, true);
    }

    /** Notes that the operands go through a transform, and refuses one that would undo another with the wrong root. */
    public void transforms(Transform transform) {
        open = OpenTransform.after(open, transform.domain(), transform.isInverse());
    }

    /** Notes that the results owe nothing to the operands so far. */
    public void overwrites() {
        open = Set.of();
    }

    /** An operand of work that writes {@code target}: a copy, if it overlaps that without being the same. */
    public Span readBeside(Span target, Region region) {
        Span span = read(region);
        return span.overlaps(target) && !span.equals(target) ? temporary.copyOf(span) : span;
    }

    /** New memory of the scope, which {@code fill} must write. */
    public Region result(long length, int itemBytes, Consumer<Span> fill) {
        if (length < 0) {
            throw new InvalidInputException("a length cannot be negative, as " + length + " is");
        }
        Allocation allocation = scope.adopt(new Allocation(scope, stream.allocate(length, itemBytes)));
        results.add(allocation);
        fill.accept(allocation.span());
        return new Region(allocation);
    }

    void end(boolean succeeded) {
        temporary.close();
        retained.forEach(Allocation::release);
        if (succeeded) {
            results.forEach(result -> result.setOpenTransforms(open));
            changed.forEach(result -> result.setOpenTransforms(open));
        } else {
            results.forEach(Allocation::close);
        }
    }

    private Span use(Region region, boolean writes) {
        Span span = region.span();
        region.allocation().retain(scope, writes);
        retained.add(region.allocation());
        open = OpenTransform.union(open, region.allocation().openTransforms());
        return span;
    }
}

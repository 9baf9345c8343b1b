package io.fieldforge.backend;

import io.fieldforge.driver.Span;
import java.util.ArrayList;
import java.util.List;

/** The temporary buffers of one operation. */
public final class Workspace implements AutoCloseable {
    private final Lane lane;
    private final List<Span> spans = new ArrayList<>();

    Workspace(Lane lane) {
        this.lane = lane;
    }

    public Span allocate(long length, int itemBytes) {
        spans.add(lane.allocate(length, itemBytes));
        return spans.getLast();
    }

    public Span zeroed(long length, int itemBytes) {
        Span span = allocate(length, itemBytes);
        lane.zero(span);
        return span;
    }

    public Span like(Span model) {
        return allocate(model.length(), model.itemBytes());
    }

    public Span copyOf(Span source) {
        Span copy = like(source);
        lane.copy(copy, source);
        return copy;
    }

    @Override
    public void close() {
        spans.forEach(lane::free);
        spans.clear();
    }
}

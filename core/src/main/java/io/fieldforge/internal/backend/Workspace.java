package io.fieldforge.internal.backend;

import io.fieldforge.internal.driver.Span;
import java.util.ArrayList;
import java.util.List;

/** The temporary buffers of one operation. */
public final class Workspace implements AutoCloseable {
    private final DeviceStream stream;
    private final List<Span> spans = new ArrayList<>();

    Workspace(DeviceStream stream) {
        this.stream = stream;
    }

    public Span allocate(long length, int itemBytes) {
        spans.add(stream.allocate(length, itemBytes));
        return spans.getLast();
    }

    public Span zeroed(long length, int itemBytes) {
        Span span = allocate(length, itemBytes);
        stream.zero(span);
        return span;
    }

    public Span like(Span model) {
        return allocate(model.length(), model.itemBytes());
    }

    public Span copyOf(Span source) {
        Span copy = like(source);
        stream.copy(copy, source);
        return copy;
    }

    @Override
    public void close() {
        spans.forEach(stream::free);
        spans.clear();
    }
}

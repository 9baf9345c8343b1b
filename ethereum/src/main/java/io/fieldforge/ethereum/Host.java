package io.fieldforge.ethereum;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Monitor;
import io.fieldforge.compute.Scope;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;

/** The host's cores, as an engine that all callers share. It has no memory between calls, and so is never closed. */
final class Host {
    static final Engine ENGINE = Engine.open("cpu");

    private Host() {}

    /** An interrupt is kept for the caller, since a node's threads want a verdict. */
    static <T> T run(Function<Scope, T> work) {
        return Monitor.uninterruptibly(() -> {
            try (Scope scope = ENGINE.scope()) {
                return work.apply(scope);
            }
        });
    }

    /** Decodes and checks points side by side, which is several times as quick as one by one. */
    static List<Point> points(Curve curve, byte[] bytes, Encoding encoding) {
        return run(scope -> scope.points(curve, bytes, encoding).toList());
    }

    /** Throws, with its index, at the first item that has another length. */
    static byte[] joined(String name, List<byte[]> items, int length) {
        ByteBuffer all = ByteBuffer.allocate(Math.multiplyExact(items.size(), length));
        for (byte[] item : items) {
            if (item.length != length) {
                throw new InvalidInputException(
                        all.position() / length, "a " + name + " has " + length + " bytes, not " + item.length);
            }
            all.put(item);
        }
        return all.array();
    }
}

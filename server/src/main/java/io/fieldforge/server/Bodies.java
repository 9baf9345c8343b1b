package io.fieldforge.server;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;

/** Reads requests' bodies, within one budget of memory. A client pays only for the bytes that it has sent, so a slow one holds next to none. */
final class Bodies {
    /** A body has this long, and then a second more for each so many bytes. */
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final int BYTES_PER_SECOND = 1 << 16;

    /** A body is copied as it grows, and as it becomes text, so this leaves most of the heap to the jobs. */
    private static final int HEAP_SHARE = 16;

    private final AtomicLong held = new AtomicLong();
    private final long budget;

    /** The budget has room for one body of that size, at least. */
    Bodies(long largest) {
        budget = Math.max(largest, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
    }

    /** A body, whose bytes count until it is closed. */
    final class Body implements AutoCloseable {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private long charged;

        byte[] readAll(Request request, int limit) {
            requireWithin(request.getLength(), limit);
            InputStream stream = Content.Source.asInputStream(request);
            byte[] piece = new byte[1 << 13];
            long start = System.nanoTime();
            try {
                for (int count = stream.read(piece); count >= 0; count = stream.read(piece)) {
                    charged += count;
                    if (held.addAndGet(count) > budget && charged <= limit) {
                        throw new Refusal(
                                HttpStatus.SERVICE_UNAVAILABLE_503, "other requests fill the memory for bodies");
                    }
                    requireWithin(charged, limit);
                    if (System.nanoTime() - start
                            > PATIENCE.plusSeconds(charged / BYTES_PER_SECOND).toNanos()) {
                        throw unfinished();
                    }
                    bytes.write(piece, 0, count);
                }
            } catch (IOException _) {
                throw unfinished();
            }
            return bytes.toByteArray();
        }

        @Override
        public void close() {
            held.addAndGet(-charged);
        }
    }

    Body open() {
        return new Body();
    }

    private static void requireWithin(long length, int limit) {
        if (length > limit) {
            throw new Refusal(HttpStatus.PAYLOAD_TOO_LARGE_413, "the body is past the limit of " + limit + " bytes");
        }
    }

    private static Refusal unfinished() {
        return new Refusal(HttpStatus.REQUEST_TIMEOUT_408, "the body did not arrive whole, or in time");
    }
}

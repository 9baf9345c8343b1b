package io.fieldforge.internal.driver.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Machine code, with the number of parameters of each kernel. The driver tells that only by failing a call, which
 * compute-sanitizer reports as an error.
 */
record Cubin(byte[] code, Map<String, Integer> parameterCounts) {
    private static final Pattern ENTRY = Pattern.compile("\\.entry\\s+(\\w+)\\s*\\(([^)]*)\\)");

    /** As the cache keeps it: the kernels' heads from the PTX, a zero byte, and the code. */
    static byte[] pack(String ptx, byte[] code) {
        byte[] heads = ENTRY.matcher(ptx)
                .results()
                .map(MatchResult::group)
                .collect(Collectors.joining())
                .getBytes(UTF_8);
        return ByteBuffer.allocate(heads.length + 1 + code.length)
                .put(heads)
                .put((byte) 0)
                .put(code)
                .array();
    }

    static Cubin unpack(byte[] packed) {
        String heads = MemorySegment.ofArray(packed).getString(0);
        return new Cubin(
                Arrays.copyOfRange(packed, heads.length() + 1, packed.length),
                ENTRY.matcher(heads)
                        .results()
                        .collect(Collectors.toMap(
                                head -> head.group(1), head -> head.group(2).split("\\.param\\s", -1).length - 1)));
    }
}

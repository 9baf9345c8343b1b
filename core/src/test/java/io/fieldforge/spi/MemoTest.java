package io.fieldforge.spi;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoTest {
    @Test
    void aResultIsComputedAgainOnlyAfterTheCapacityIsPassed() {
        List<Integer> computed = new ArrayList<>();
        Memo<Integer, Integer> squares = new Memo<>(2, key -> {
            computed.add(key);
            return key * key;
        });
        assertEquals(
                List.of(1, 4, 1, 9, 4, 16, 1),
                Stream.of(1, 2, 1, 3, 2, 4, 1).map(squares::get).toList());
        assertEquals(List.of(1, 2, 3, 4, 1), computed);
    }
}

package io.fieldforge.kzg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.fieldforge.InvalidInputException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest extends KzgOnEveryDevice {
    @ParameterizedTest
    @ValueSource(ints = {65, 127, 128})
    void cellsThatContradictEachOtherAreRefused(int count) {
        byte[] blob = new byte[EthereumKzg.BYTES_PER_BLOB];
        blob[31] = 1;
        long[] indices = LongStream.range(0, count).toArray();
        byte[] good = Arrays.copyOf(kzg.computeCells(blob), count * EthereumKzg.BYTES_PER_CELL);
        byte[] bad = good.clone();
        bad[bad.length - 1] ^= 1;
        assertArrayEquals(kzg.computeCells(blob), kzg.recoverCells(indices, good));
        assertThrows(InvalidInputException.class, () -> kzg.recoverCells(indices, bad));
        if (count == 127) {
            assertThrows(InvalidInputException.class, () -> kzg.recoverCellsAndKzgProofs(indices, bad));
            assertEquals(
                    OptionalLong.of(1),
                    assertThrows(
                                    InvalidInputException.class,
                                    () -> kzg.recoverCellsAndKzgProofs(indices, List.of(good, bad)))
                            .index());
        }
    }
}

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Shows a fault of HotSpot's optimising compiler with the JDK alone: {@code java -Xbatch LostStores.java}. A short
 * MemorySegment.copy loses every other store once it has written to two kinds of array. It exits with 1 if the JVM has
 * the fault, as Temurin 25.0.3 does.
 */
final class LostStores {
    public static void main(String[] arguments) {
        byte[] ones = new byte[48];
        Arrays.fill(ones, (byte) 1);
        MemorySegment source = MemorySegment.ofArray(ones);
        byte[] copy = {};
        for (int i = 0; i < 30_000; i++) {
            copy = new byte[48];
            MemorySegment target = i == 1000 ? MemorySegment.ofArray(new int[12]) : MemorySegment.ofArray(copy);
            MemorySegment.copy(source, 0, target, 0, 48);
        }
        System.out.println(HexFormat.of().formatHex(copy));
        System.exit(Arrays.equals(ones, copy) ? 0 : 1);
    }
}

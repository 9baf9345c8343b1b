package consumer;

import io.fieldforge.compute.Engine;
import io.fieldforge.kzg.EthereumKzg;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/** Prints the first cell proof of a blob in hex. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws IOException {
        byte[] blob = HexFormat.of().parseHex(String.join("", Files.readAllLines(Path.of(arguments[0]))));
        try (Engine engine = Engine.open();
                EthereumKzg kzg = EthereumKzg.mainnet(engine)) {
            System.out.println(HexFormat.of().formatHex(kzg.computeCellKzgProofs(blob), 0, 48));
        }
    }
}

package io.fieldforge.cli;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.formats.JsonFiles;
import io.fieldforge.kzg.Setup;
import io.fieldforge.spi.Background;
import java.util.List;
import java.util.Set;

/**
 * What a command will probably need, guessed from its words, so that it is made while the options are parsed. On 16 cores it takes a
 * fifth to a third off {@code kzg cells}, {@code kzg commit} and a small {@code groth16 prove}.
 */
final class EarlyWork {
    /** With fewer, the JIT and the options keep every core busy, and a guess only slows them. */
    private static final int MIN_CORES = 4;

    private static final Set<String> COMMANDS_WITH_JSON = Set.of("kzg", "merkle", "stark");

    private EarlyWork() {}

    static void start(Background early, List<String> arguments, String defaultDevice) {
        String command = arguments.isEmpty() ? "" : arguments.getFirst();
        if (COMMANDS_WITH_JSON.contains(command)) {
            early.start(JsonFiles::object);
        }
        early.start(() -> {
            // A wrong setting ends the work here, before it can spoil a curve's class.
            Device.hostArithmetic();
            if (Runtime.getRuntime().availableProcessors() >= MIN_CORES) {
                startCurves(early, command);
            }
        });
        int option = arguments.indexOf("--device");
        String device = option >= 0 && option + 1 < arguments.size() ? arguments.get(option + 1) : defaultDevice;
        if (device.equals("cuda") || device.equals("cuda:0")) {
            // CUDA takes a third of a second to start, and stays started while any engine is open. So this one is never
            // closed.
            early.start(() -> Engine.open("cuda"));
        }
    }

    private static void startCurves(Background early, String command) {
        switch (command) {
            case "kzg" -> {
                early.start(Setup::mainnet);
                generateCode(Bls12381.G1);
            }
            case "groth16", "plonk" -> {
                early.start(() -> generateCode(Bn254.G1));
                generateCode(Bn254.G2);
                Bn254.PAIRING.apply(Bn254.G1.generator(), Bn254.G2.generator());
            }
            default -> {}
        }
    }

    /** Reading a point checks it, which takes most of a curve's routines. */
    private static void generateCode(Curve curve) {
        curve.fromBytes(curve.generator().toBytes(Encoding.MONTGOMERY), Encoding.MONTGOMERY);
    }
}

package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.command.Trust;
import io.fieldforge.server.ProvingServer;
import io.fieldforge.server.ServerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Only the launcher of this command adds the server's jars, so no member of this class may have one of their types. */
@Command(
        name = "serve",
        description = "Keep circuits and their keys loaded, and prove over HTTP.",
        footer =
                "%nIf FIELDFORGE_TOKEN is set, requests must have it as their bearer token. Any host but loopback needs one.")
final class ServeCommand extends Subcommand {
    @Parameters(paramLabel = "FOLDER", description = "It has NAME.zkey, and perhaps NAME.wasm, for each circuit.")
    private Path folder;

    @Option(names = "--host", paramLabel = "H", defaultValue = "127.0.0.1", description = SnarkCommands.DEFAULT)
    private String host;

    @Option(
            names = "--port",
            paramLabel = "N",
            defaultValue = "8080",
            description = "0 takes a free one. " + SnarkCommands.DEFAULT)
    private int port;

    @Option(
            names = "--queue",
            paramLabel = "N",
            defaultValue = "64",
            description = "The most jobs of one circuit that wait or run. " + SnarkCommands.DEFAULT)
    private int queue;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            defaultValue = "300",
            description = "The longest that a job may run. " + SnarkCommands.DEFAULT)
    private int timeoutSeconds;

    @Mixin
    private Trust trust;

    @Override
    public void run() {
        inGroup(Effort.ofSeconds(Double.MAX_VALUE), group -> {
            Optional<String> token =
                    Optional.ofNullable(System.getenv("FIELDFORGE_TOKEN")).filter(text -> !text.isEmpty());
            ServerSettings settings = new ServerSettings(
                    host, port, token, queue, Duration.ofSeconds(timeoutSeconds), trust.isInsecure());
            try (ProvingServer server = ProvingServer.start(group.engines(), folder, settings)) {
                // A lambda that captured the server would be such a member.
                byte[] line = ("listening on " + server.address() + "\n").getBytes(UTF_8);
                root().streams().output(null).write(out -> out.write(line));
                server.serveUntilShutdown();
            }
            return this;
        });
    }
}

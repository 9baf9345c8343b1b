package io.fieldforge.server;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.Engine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.HostPort;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Serves the circuits of a folder over HTTP, until it is closed. */
public final class ProvingServer implements AutoCloseable {
    private static final int CONNECTIONS_IN_BACKLOG = 1024;

    private final Map<String, ServedCircuit<?>> circuits;
    private final Server jetty;
    private final ServerConnector connector;
    private final InetAddress host;

    private ProvingServer(InetAddress host, Map<String, ServedCircuit<?>> circuits, ServerSettings settings) {
        this.host = host;
        this.circuits = circuits;
        QueuedThreadPool threads = new QueuedThreadPool();
        threads.setVirtualThreadsExecutor(Executors.newVirtualThreadPerTaskExecutor());
        jetty = new Server(threads);
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        connector = new ServerConnector(jetty, new HttpConnectionFactory(http));
        connector.setHost(host.getHostAddress());
        connector.setPort(settings.port());
        connector.setAcceptQueueSize(CONNECTIONS_IN_BACKLOG);
        connector.setIdleTimeout(Bodies.PATIENCE.toMillis());
        jetty.addConnector(connector);
        jetty.setHandler(new GracefulHandler(new Routes(circuits, settings)));
        jetty.setErrorHandler(Routes::sendError);
        // Every job that was accepted has ended by then.
        jetty.setStopTimeout(settings.timeout()
                .multipliedBy(settings.queue())
                .plus(Bodies.PATIENCE)
                .toMillis());
    }

    /**
     * Loads each key on every engine, with all its points checked, and then listens.
     *
     * @throws InvalidInputException if a file is damaged, the address is taken, or it is not loopback and there is no token
     */
    public static ProvingServer start(List<Engine> engines, Path folder, ServerSettings settings) {
        ProvingServer server =
                new ProvingServer(settings.checkedAddress(), ServedCircuit.allIn(folder, engines, settings), settings);
        try {
            server.connector.open();
        } catch (IOException e) {
            server.close();
            throw new InvalidInputException("cannot listen on port %s of %s: %s"
                    .formatted(
                            settings.port(),
                            settings.host(),
                            Objects.requireNonNullElse(e.getCause(), e).getMessage()));
        }
        LifeCycle.start(server.jetty);
        return server;
    }

    /** Returns where it listens. */
    public URI address() {
        return HttpURI.build()
                .scheme("http")
                .host(HostPort.normalizeHost(host.getHostAddress()))
                .port(connector.getLocalPort())
                .toURI();
    }

    /** Returns once the JVM has begun to end, as at SIGTERM, and the requests that were accepted have their replies. */
    public void serveUntilShutdown() {
        CompletableFuture<Boolean> stopped = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                LifeCycle.stop(jetty);
            } finally {
                stopped.complete(true);
            }
        }));
        stopped.join();
    }

    /** Answers what was accepted, refuses the rest, and frees the keys. The engines stay open. */
    @Override
    public void close() {
        LifeCycle.stop(jetty);
        circuits.values().forEach(ServedCircuit::close);
    }
}

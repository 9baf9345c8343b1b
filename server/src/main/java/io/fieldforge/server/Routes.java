package io.fieldforge.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.Wtns;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Answers each request, on a virtual thread of its own. */
final class Routes extends Handler.Abstract {
    private static final System.Logger LOG = System.getLogger("io.fieldforge");
    private static final String JSON = "application/json";
    private static final Pattern OF_CIRCUIT = Pattern.compile("/circuits/([^/]+)/(prove|verify|verification-key)");

    private final Map<String, ServedCircuit<?>> circuits;
    private final Gate gate;
    private final Bodies bodies;
    private final Metrics metrics;

    private record Reply(int status, String type, String text) {
        static Reply of(String json) {
            return new Reply(HttpStatus.OK_200, JSON, json);
        }

        static Reply error(int status, String cause) {
            return new Reply(
                    status,
                    JSON,
                    JsonNodeFactory.instance.objectNode().put("error", cause).toString());
        }

        boolean send(Response response, Callback done) {
            response.setStatus(status);
            response.getHeaders().put(HttpHeader.CONTENT_TYPE, type);
            if (status == HttpStatus.SERVICE_UNAVAILABLE_503) {
                response.getHeaders().put(HttpHeader.RETRY_AFTER, 1);
            } else if (status == HttpStatus.UNAUTHORIZED_401) {
                response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
            }
            Content.Sink.write(response, true, text, done);
            return true;
        }
    }

    Routes(Map<String, ServedCircuit<?>> circuits, ServerSettings settings) {
        this.circuits = circuits;
        gate = new Gate(settings);
        bodies = new Bodies(circuits.values().stream()
                .mapToInt(ServedCircuit::bodyLimit)
                .max()
                .orElseThrow());
        metrics = new Metrics(circuits);
    }

    /** For what Jetty itself refuses. Its own page would quote the request. */
    static boolean sendError(Request request, Response response, Callback done) {
        return Reply.error(response.getStatus(), HttpStatus.getMessage(response.getStatus()))
                .send(response, done);
    }

    @Override
    public boolean handle(Request request, Response response, Callback done) {
        long start = System.nanoTime();
        // A connection is silent while its job runs.
        request.addIdleTimeoutListener(_ -> false);
        String path = request.getHttpURI().getDecodedPath();
        Matcher route = OF_CIRCUIT.matcher(path);
        ServedCircuit<?> circuit = route.matches() ? circuits.get(route.group(1)) : null;
        Reply reply;
        try {
            if (!path.equals("/health")) {
                gate.admit(request);
            }
            reply = circuit == null ? general(request, path) : Reply.of(ofCircuit(request, circuit, route.group(2)));
        } catch (ExecutionException e) {
            reply = failed(Objects.requireNonNull(e.getCause()));
        } catch (IOException | InterruptedException | RuntimeException e) {
            reply = failed(e);
        }
        if (circuit != null) {
            metrics.observe(route.group(1), route.group(2), reply.status, System.nanoTime() - start);
        }
        return reply.send(response, done);
    }

    private Reply general(Request request, String path) throws IOException {
        Reply reply = switch (path) {
            case "/health" -> Reply.of("{\"ready\": true}");
            case "/metrics" -> new Reply(HttpStatus.OK_200, Metrics.CONTENT_TYPE, metrics.text());
            case "/openapi.json" -> Reply.of(description());
            case "/circuits" ->
                Reply.of(JsonNodeFactory.instance
                        .arrayNode()
                        .addAll(circuits.entrySet().stream()
                                .map(entry -> entry.getValue().describe(entry.getKey()))
                                .toList())
                        .toString());
            default ->
                throw new Refusal(
                        HttpStatus.NOT_FOUND_404, "there is no such circuit or path; see /circuits and /openapi.json");
        };
        requireMethod(request, HttpMethod.GET);
        return reply;
    }

    private String ofCircuit(Request request, ServedCircuit<?> circuit, String operation)
            throws InterruptedException, ExecutionException {
        if (operation.equals("verification-key")) {
            requireMethod(request, HttpMethod.GET);
            return circuit.verificationKey();
        }
        requireMethod(request, HttpMethod.POST);
        circuit.jobs.requireRoom();
        String type = Objects.requireNonNullElse(request.getHeaders().get(HttpHeader.CONTENT_TYPE), "");
        try (Bodies.Body body = bodies.open()) {
            byte[] bytes = body.readAll(request, circuit.bodyLimit());
            if (operation.equals("verify")) {
                return circuit.jobs.run(() -> circuit.verify(new String(bytes, UTF_8)));
            }
            return circuit.jobs.run(
                    type.toLowerCase(Locale.ROOT).startsWith("application/octet-stream")
                            ? () -> circuit.prove(Wtns.of(MemorySegment.ofArray(bytes)))
                            : () -> circuit.proveInputs(new String(bytes, UTF_8)));
        }
    }

    /** Our own refusals quote no value. Any other message might, so only the failure's type and place are logged. */
    private static Reply failed(Throwable failure) {
        return switch (failure) {
            case Refusal refusal -> Reply.error(refusal.status(), String.valueOf(refusal.getMessage()));
            case InvalidInputException bad -> Reply.error(HttpStatus.BAD_REQUEST_400, String.valueOf(bad.getMessage()));
            default -> {
                String cause = failure instanceof DeviceException
                        ? String.valueOf(failure.getMessage())
                        : failure.getClass().getName();
                LOG.log(
                        System.Logger.Level.ERROR,
                        "A request failed: {0}, at {1}",
                        cause,
                        Stream.of(failure.getStackTrace()).limit(8).toList());
                yield Reply.error(HttpStatus.INTERNAL_SERVER_ERROR_500, "the server failed: " + cause);
            }
        };
    }

    private static void requireMethod(Request request, HttpMethod method) {
        if (!method.is(request.getMethod())) {
            throw new Refusal(HttpStatus.METHOD_NOT_ALLOWED_405, "this path takes " + method);
        }
    }

    private static String description() throws IOException {
        try (InputStream json = Objects.requireNonNull(Routes.class.getResourceAsStream("openapi.json"))) {
            return new String(json.readAllBytes(), UTF_8);
        }
    }
}

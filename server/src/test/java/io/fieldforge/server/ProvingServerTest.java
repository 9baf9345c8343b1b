package io.fieldforge.server;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.circom.ProofSystem;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.SnarkProof;
import io.fieldforge.circom.synthetic.KnownCeremony;
import io.fieldforge.compute.Engine;
import io.fieldforge.groth16.Groth16;
import io.fieldforge.groth16.Groth16Setup;
import io.fieldforge.plonk.Plonk;
import io.fieldforge.testing.Circom;
import io.fieldforge.witness.WitnessCalculator;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProvingServerTest {
    /** It never ends for a = 0, and asserts that a is not 987654321. */
    private static final String CIRCUIT = """
            function count(a) { var n = 0; while (a == 0) { n++; } return n; }
            template T() { signal input a; signal output b <== a * a; signal n <-- count(a); assert(a != 987654321); log(a); }
            component main = T();
            """;

    private static final JsonMapper JSON = new JsonMapper();

    @TempDir
    static Path folder;

    private final Engine engine = Engine.open("cpu");
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private ProvingServer server;

    @BeforeAll
    static void makeKeys() throws IOException {
        Path wasm = Circom.compile(folder, "circom2", CIRCUIT, "bn128");
        ByteArrayOutputStream ceremony = new ByteArrayOutputStream();
        try (Engine engine = Engine.open("cpu");
                OutputStream first = Files.newOutputStream(folder.resolve("first.zkey"));
                OutputStream groth16 = Files.newOutputStream(folder.resolve("groth16.zkey"));
                OutputStream plonk = Files.newOutputStream(folder.resolve("plonk.zkey"))) {
            KnownCeremony.write(engine, Bn254.PAIRING, 4, ceremony);
            Ptau powers = Ptau.of(MemorySegment.ofArray(ceremony.toByteArray()));
            Groth16.SYSTEM.setUp(engine, R1cs.read(folder.resolve("c.r1cs")), powers, first, _ -> {});
            Plonk.SYSTEM.setUp(engine, R1cs.read(folder.resolve("c.r1cs")), powers, plonk, _ -> {});
            Groth16Setup.contribute(
                    engine,
                    MemorySegment.ofArray(Files.readAllBytes(folder.resolve("first.zkey"))),
                    "",
                    groth16,
                    _ -> {});
        }
        Files.copy(wasm, folder.resolve("groth16.wasm"));
        Files.copy(wasm, folder.resolve("plonk.wasm"));
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
        }
        client.close();
        engine.close();
    }

    @Test
    void provesAndVerifies() throws Exception {
        start(Optional.empty(), 8, 60);
        byte[] witness = WitnessCalculator.load(folder.resolve("plonk.wasm"))
                .calculate("{\"a\": 4}")
                .bytes()
                .toArray(JAVA_BYTE);
        for (ProofSystem<?> system : List.of(Groth16.SYSTEM, Plonk.SYSTEM)) {
            String circuit = "/circuits/" + (system == Plonk.SYSTEM ? "plonk" : "groth16");
            String proved = expect(200, post(circuit + "/prove", "{\"a\": 3}"));
            assertEquals("[\"9\"]", JSON.readTree(proved).get("publicSignals").toString());
            assertTrue(verifies(system, expect(200, at(circuit + "/verification-key")), JSON.readTree(proved)));
            assertEquals("{\"valid\": true}", expect(200, post(circuit + "/verify", proved)));
            assertEquals(
                    "{\"valid\": false}", expect(200, post(circuit + "/verify", proved.replace("\"9\"", "\"8\""))));
            assertTrue(expect(
                            200,
                            at(circuit + "/prove")
                                    .header("Content-Type", "application/octet-stream")
                                    .POST(HttpRequest.BodyPublishers.ofByteArray(witness)))
                    .contains("\"16\""));
        }
        assertEquals(
                List.of("first", "groth16", "plonk"),
                JSON.readTree(expect(200, at("/circuits"))).findValuesAsText("name"));
        assertTrue(
                expect(200, at("/metrics"))
                        .contains(
                                "fieldforge_request_duration_seconds_count{circuit=\"plonk\",operation=\"prove\",status=\"200\"} 2"));
        for (Map.Entry<String, JsonNode> path :
                JSON.readTree(expect(200, at("/openapi.json"))).get("paths").properties()) {
            expect(path.getValue().has("get") ? 200 : 405, at(path.getKey().replace("{name}", "plonk")));
        }
    }

    @Test
    void refusesBadRequestsWithoutQuotingThem() throws Exception {
        start(Optional.empty(), 8, 60);
        for (String input : List.of(
                "{\"a\": 987654321}",
                "{\"a\": x987654321}",
                "{\"a\": \"987654321z\"}",
                "{\"a\": [987654321, 2]}",
                "987654321",
                "")) {
            assertFalse(expect(400, post("/circuits/groth16/prove", input)).contains("987654321"), input);
        }
        assertTrue(expect(400, post("/circuits/first/prove", "{}")).contains("no .wasm"));
        assertTrue(expect(400, at("/circuits/first/verification-key")).contains("delta is known"));
        expect(400, post("/circuits/plonk/prove", "{}").header("Content-Type", "application/octet-stream"));
        for (String body : List.of("", "[]", "{\"proof\": 1, \"publicSignals\": [\"1\"]}")) {
            expect(400, post("/circuits/plonk/verify", body));
        }
        expect(404, post("/circuits/c_js/prove", "{}"));
        expect(400, post("/circuits/..%2F" + folder.getFileName() + "%2Fplonk/prove", "{}"));
        expect(403, at("/circuits").header("Origin", "https://example.org"));
        assertEquals("HTTP/1.1 403 Forbidden", statusOf("GET /circuits HTTP/1.1\r\nHost: example.org\r\n\r\n"));
        assertEquals(
                "HTTP/1.1 413 Payload Too Large",
                statusOf(
                        "POST /circuits/plonk/prove HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n"));
        expect(200, post("/circuits/groth16/prove", "{\"a\": 3}"));
    }

    @Test
    void anotherAddressNeedsAToken() throws Exception {
        ServerSettings open = new ServerSettings("0.0.0.0", 0, Optional.empty(), 1, Duration.ofSeconds(1), false);
        assertThrows(InvalidInputException.class, () -> ProvingServer.start(List.of(engine), folder, open));
        start(Optional.of("secret"), 8, 60);
        expect(401, at("/circuits"));
        expect(401, post("/circuits/none/prove", "{}").header("Authorization", "Bearer secre"));
        expect(200, at("/circuits").header("Authorization", "Bearer secret"));
        expect(200, at("/health"));
    }

    @Test
    void endlessJobsAndSilentClientsSpoilNoOtherRequest() throws Exception {
        start(Optional.empty(), 2, 4);
        try (Socket silent =
                connect("POST /circuits/plonk/prove HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{")) {
            connect("POST /circuits/plonk/prove HTTP/1.1\r\nHost: localhost\r\nContent-Length: 8\r\n\r\n{\"a\": 3}")
                    .close();
            CompletableFuture<HttpResponse<String>> first = send(post("/circuits/groth16/prove", "{\"a\": 0}"));
            awaitJobs(1);
            expect(200, post("/circuits/groth16/prove", "{\"a\": 3}"));
            assertFalse(first.isDone());
            CompletableFuture<HttpResponse<String>> second = send(post("/circuits/groth16/prove", "{\"a\": 0}"));
            awaitJobs(2);
            HttpResponse<String> refused =
                    send(post("/circuits/groth16/prove", "{\"a\": 3}")).get();
            assertEquals(
                    List.of(503, Optional.of("1")),
                    List.of(refused.statusCode(), refused.headers().firstValue("Retry-After")));
            expect(200, post("/circuits/plonk/prove", "{\"a\": 3}"));
            assertEquals(
                    List.of(504, 504),
                    List.of(first.get().statusCode(), second.get().statusCode()));
            awaitJobs(0);
            expect(200, post("/circuits/groth16/prove", "{\"a\": 3}"));
            silent.shutdownOutput();
        }
    }

    @Test
    void stoppingAnswersWhatWasAccepted() throws Exception {
        start(Optional.empty(), 8, 2);
        CompletableFuture<HttpResponse<String>> accepted = send(post("/circuits/groth16/prove", "{\"a\": 0}"));
        awaitJobs(1);
        server.close();
        assertEquals(504, accepted.get().statusCode());
    }

    private void start(Optional<String> token, int queue, int seconds) {
        server = ProvingServer.start(
                List.of(engine, engine),
                folder,
                new ServerSettings("127.0.0.1", 0, token, queue, Duration.ofSeconds(seconds), false));
    }

    private void awaitJobs(int count) {
        assertTimeoutPreemptively(Duration.ofSeconds(30), () -> {
            while (!expect(200, at("/metrics")).contains("fieldforge_jobs{circuit=\"groth16\"} " + count + ".0")) {
                Thread.sleep(10);
            }
        });
    }

    private static <P extends SnarkProof> boolean verifies(ProofSystem<P> system, String key, JsonNode proved) {
        return system.verifyingKeyFromJson(key)
                .verify(system.proofFromJson(
                        Bn254.PAIRING, proved.get("proof").toString(), List.of(Bn254.FR.element(9))));
    }

    private HttpRequest.Builder at(String path) {
        return HttpRequest.newBuilder(server.address().resolve(path));
    }

    private HttpRequest.Builder post(String path, String body) {
        return at(path).POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private String expect(int status, HttpRequest.Builder request) throws Exception {
        HttpResponse<String> response = send(request).get();
        assertEquals(status, response.statusCode(), response.body());
        assertTrue(status == 200 || JSON.readTree(response.body()).get("error").isTextual());
        return response.body();
    }

    private Socket connect(String request) throws IOException {
        Socket socket = new Socket(
                InetAddress.getByName(server.address().getHost()),
                server.address().getPort());
        socket.getOutputStream().write(request.getBytes(UTF_8));
        return socket;
    }

    private String statusOf(String request) throws IOException {
        try (Socket socket = connect(request)) {
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }
}

package io.fieldforge.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;

/** What Prometheus reads. No label is a client's text, so their number is bounded. */
final class Metrics {
    static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final Histogram requests = Histogram.builder()
            .name("fieldforge_request_duration_seconds")
            .help("The time from a request to its reply.")
            .labelNames("circuit", "operation", "status")
            .classicOnly()
            .classicExponentialUpperBounds(0.002, 2, 18)
            .withoutExemplars()
            .register(registry);

    Metrics(Map<String, ServedCircuit<?>> circuits) {
        GaugeWithCallback.builder()
                .name("fieldforge_jobs")
                .help("The jobs that wait or run.")
                .labelNames("circuit")
                .callback(gauge -> circuits.forEach((name, circuit) -> gauge.call(circuit.jobs.size(), name)))
                .register(registry);
    }

    void observe(String circuit, String operation, int status, long nanos) {
        requests.labelValues(circuit, operation, Integer.toString(status)).observe((double) nanos / 1e9);
    }

    String text() throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, registry.scrape());
        return text.toString(UTF_8);
    }
}

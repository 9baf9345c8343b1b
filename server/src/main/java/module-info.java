/** Serves circom's proofs over HTTP. Its interface is the command's, and its OpenAPI description. */
@SuppressWarnings("requires-automatic") // Prometheus's jars name their modules only in their manifests.
module io.fieldforge.server {
    requires transitive io.fieldforge.core;
    requires com.fasterxml.jackson.databind;
    requires io.fieldforge.groth16;
    requires io.fieldforge.plonk;
    requires io.fieldforge.witness;
    requires io.prometheus.metrics.core;
    requires io.prometheus.metrics.model;
    requires io.prometheus.writer.text;
    requires org.eclipse.jetty.server;
    requires static org.jspecify;

    exports io.fieldforge.server;
}

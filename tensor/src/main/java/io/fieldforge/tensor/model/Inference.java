package io.fieldforge.tensor.model;

import io.fieldforge.tensor.HostTensor;

/** A model's output for some input, and the proof of it. */
public record Inference(HostTensor output, byte[] proof) {}

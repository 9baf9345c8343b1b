package io.fieldforge.examples;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Grid;
import io.fieldforge.compute.Kernel;
import io.fieldforge.compute.Scope;
import java.util.Arrays;

/** Runs a round function of the caller's own, x → (x + key + c)⁷, on a vector. It needs CUDA or OpenCL. */
public final class Mimc {
    private Mimc() {}

    public static void main(String[] arguments) {
        SourceBuilder source = new SourceBuilder().addField("Fr", Bn254.FR).append("""
                KERNEL void mimc(GLOBAL Fr* x, uint n, GLOBAL const Fr* constants, uint rounds, Fr key) {
                  uint i = GET_GLOBAL_ID();
                  if (i >= n) return;
                  for (uint r = 0; r < rounds; r++) x[i] = Fr_pow(Fr_add(Fr_add(x[i], key), constants[r]), 7);
                }""");
        try (Engine engine = Engine.open();
                Scope scope = engine.scope()) {
            Kernel mimc = engine.compile(source).kernel("mimc");
            FieldVector x = scope.vector(Bn254.FR, -1, 0, 1);
            scope.launch(mimc, Grid.covering(3), x, 3, scope.vector(Bn254.FR, 0, 1), 2, Bn254.FR.one());
            System.out.println(Arrays.toString(x.toLongs()));
        }
    }
}

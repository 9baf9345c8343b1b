package io.fieldforge.groth16;

import io.fieldforge.algebra.Point;
import io.fieldforge.circom.proving.PointUpload;
import io.fieldforge.compute.Bases;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.compute.SparseMatrix;
import io.fieldforge.groth16.Zkey.Part;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** The large parts of a key, by what a proof does with them. */
sealed interface KeyParts {
    /** The rows of A times the wires, and then those of B. */
    FieldVector timesMatrices(FieldVector wires);

    Point msm(Part part, FieldVector scalars);

    /** Frees the device memory. */
    void close();

    /** All are on the device, and the file is not kept. */
    final class Resident implements KeyParts {
        private final SparseMatrix matrices;
        private final Map<Part, Bases> points = new EnumMap<>(Part.class);

        Resident(Engine engine, Zkey file, PointUpload upload) {
            // These come first, as they take several times their size for a moment.
            matrices = file.matrices(engine);
            try (Scope scope = engine.scope()) {
                for (Part part : Part.values()) {
                    points.put(part, file.upload(part, scope, upload).shareAsBases());
                }
            } catch (RuntimeException e) {
                close();
                throw e;
            }
        }

        @Override
        public FieldVector timesMatrices(FieldVector wires) {
            return matrices.mul(wires);
        }

        @Override
        public Point msm(Part part, FieldVector scalars) {
            return Objects.requireNonNull(points.get(part)).msm(scalars);
        }

        @Override
        public void close() {
            points.values().forEach(Bases::close);
            matrices.close();
        }
    }

    /** Each is read from the file when it is needed, and freed at once. */
    record Streamed(Zkey file) implements KeyParts {
        @Override
        public FieldVector timesMatrices(FieldVector wires) {
            try (SparseMatrix matrices = file.matrices(wires.scope().engine())) {
                return matrices.mul(wires);
            }
        }

        @Override
        public Point msm(Part part, FieldVector scalars) {
            try (PointVector points = file.upload(part, scalars.scope(), Scope::pointsWithoutSubgroupCheck)) {
                return points.msm(scalars);
            }
        }

        @Override
        public void close() {}
    }
}

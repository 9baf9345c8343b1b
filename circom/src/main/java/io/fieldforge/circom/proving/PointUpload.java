package io.fieldforge.circom.proving;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import java.lang.foreign.MemorySegment;

/** One of {@link Scope}'s ways to upload points, which differ in what they check. */
public interface PointUpload {
    PointVector apply(Scope scope, Curve curve, MemorySegment bytes, Encoding encoding);
}

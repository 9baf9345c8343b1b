package io.fieldforge.backend;

/** How far decoded points are checked. Kernels receive the ordinal. */
public enum PointChecks {
    NONE,
    CURVE,
    SUBGROUP
}

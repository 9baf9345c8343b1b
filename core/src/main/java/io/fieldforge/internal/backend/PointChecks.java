package io.fieldforge.internal.backend;

/** How far decoded points are checked.  */
public enum PointChecks {
    NONE,
    CURVE,
    SUBGROUP
}

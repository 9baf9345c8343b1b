package io.fieldforge.internal.values;

/** How far decoded points are checked. */
public enum PointChecks {
    NONE,
    CURVE,
    SUBGROUP
}

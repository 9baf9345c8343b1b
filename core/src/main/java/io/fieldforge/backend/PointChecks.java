package io.fieldforge.backend;

/** How far decoded points are checked.  */
public enum PointChecks {
    NONE,
    CURVE,
    SUBGROUP
}

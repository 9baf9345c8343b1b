package io.fieldforge.compute.internal;

import io.fieldforge.algebra.internal.HostField;
import io.fieldforge.compute.DeviceVector;
import io.fieldforge.compute.Scope;
import java.lang.invoke.VarHandle;

/** Lets the packages above compute reach a vector's memory and a scope's calls, which are private so that they are no part of the public API. */
public final class Regions {
    private static final VarHandle OF_VECTOR = HostField.privateField(DeviceVector.class, "region", Region.class);

    private static final VarHandle OF_SCOPE = HostField.privateField(Scope.class, "state", ScopeState.class);

    private Regions() {}

    public static Region of(DeviceVector<?> vector) {
        return (Region) OF_VECTOR.get(vector);
    }

    public static ScopeState stateOf(Scope scope) {
        return (ScopeState) OF_SCOPE.get(scope);
    }
}

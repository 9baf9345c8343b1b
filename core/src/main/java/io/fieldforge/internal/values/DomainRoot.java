package io.fieldforge.internal.values;

/** Whether a domain's root is its field's default, or one that the caller named. */
public final class DomainRoot {
    private DomainRoot() {}

    /** A domain's superclass, which keeps that out of its public members. */
    public abstract static class Owner {
        private final boolean isDefault;

        protected Owner(boolean isDefault) {
            this.isDefault = isDefault;
        }
    }

    public static boolean isDefault(Owner domain) {
        return domain.isDefault;
    }
}

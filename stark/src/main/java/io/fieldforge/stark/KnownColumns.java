package io.fieldforge.stark;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The columns that are not committed, since the verifier can compute them: selectors and periodic columns. Tables of one height share them. */
final class KnownColumns implements AutoCloseable {
    private final Scope scope;
    private final Map<Key, FieldVector> made = new HashMap<>();

    /** The column is a selector, or the values of a period. */
    private record Key(Object column, long rows, FieldElement shift) {}

    KnownColumns(Scope scope) {
        this.scope = scope;
    }

    /** A periodic column is the polynomial of its values, at x^(rows/period). The point must be none of the rows'. */
    static FieldElement periodicAt(List<FieldElement> values, FieldElement point, long rows) {
        Field field = point.field();
        Domain period = Domain.of(field.primeField(), values.size());
        FieldElement y = point.pow(rows / values.size());
        // The barycentric sum of v·w/(y − w) is kept as one fraction, whose denominator ends as the vanishing
        // polynomial, and cancels.
        FieldElement numerator = field.zero();
        FieldElement denominator = field.one();
        FieldElement root = period.field().one();
        for (FieldElement value : values) {
            FieldElement distance = y.sub(field.lift(root));
            numerator = numerator.mul(distance).add(denominator.mul(field.lift(value.mul(root))));
            denominator = denominator.mul(distance);
            root = root.mul(period.root());
        }
        return numerator.div(field.element(values.size()));
    }

    /** Adds those that some expression reads, on a coset of the rows or on the rows themselves. */
    Bindings addTo(Bindings bindings, Air air, Domain coset, Domain rows) {
        for (Selector selector : Selector.values()) {
            if (air.names().isRead(selector.text()) || !air.lookups().isEmpty()) {
                bindings.columns().put(selector.text(), on(selector, coset, rows));
            }
        }
        for (Air.Periodic column : air.periodicColumns()) {
            bindings.columns()
                    .put(
                            column.name(),
                            made.computeIfAbsent(
                                    new Key(column.values(), rows.size(), coset.shift()),
                                    _ -> periodicOn(column.values(), coset)));
        }
        return bindings;
    }

    @Override
    public void close() {
        made.values().forEach(FieldVector::close);
    }

    /** With w as the rows' root, is_last(x) is w·is_first(w·x), which saves its inversions. */
    private FieldVector on(Selector selector, Domain coset, Domain rows) {
        Key key = new Key(selector, rows.size(), coset.shift());
        FieldVector column = made.get(key);
        if (column == null) {
            column = switch (selector) {
                case IS_FIRST -> isFirstOn(coset, rows);
                case IS_LAST -> on(Selector.IS_FIRST, coset, rows).rotate(1).mulInPlace(rows.root());
                case IS_TRANSITION ->
                    scope.powers(coset.shift(), coset.root(), coset.size()).subInPlace(rows.element(-1));
            };
            made.put(key, column);
        }
        return column;
    }

    /** In the first row itself, (xⁿ − 1)/(x − 1) is n. */
    private FieldVector isFirstOn(Domain coset, Domain rows) {
        return scope.tidy(() -> coset.shift().isOne()
                ? scope.vector(rows.field(), rows.size()).pad(rows.size())
                : scope.powers(coset.shift(), coset.root(), coset.size())
                        .subInPlace(rows.field().one())
                        .inverse()
                        .mulInPlace(Selector.vanishing(coset.shift(), rows)));
    }

    private FieldVector periodicOn(List<FieldElement> values, Domain coset) {
        long repeats = coset.size() / values.size();
        Domain period = Domain.of(coset.field(), values.size());
        return scope.tidy(() -> scope.vector(coset.field(), values)
                .extend(period, period.coset(coset.shift().pow(repeats)))
                .repeat(repeats));
    }
}

package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The tuples that go over one bus. The device computes them, and the host counts them. */
record Traffic(Buses.Bus bus, Traces traces) {
    /** The places of a tuple that a message lists. */
    private static final int MOST_PLACES = 4;

    /** Names the first tuple whose counts do not add up to zero, and where it was sent and received. */
    Optional<String> firstImbalance() {
        Tally tally = new Tally(bus.width(), modulus());
        for (Buses.Member member : bus.members()) {
            Tally.Rows rows = rowsOf(member);
            IntStream.range(0, rows.count())
                    .filter(row -> rows.countAt(row) != 0)
                    .forEach(row -> tally.add(tally.enter(rows, row), rows.countAt(row)));
        }
        for (int number = 0; number < tally.size(); number++) {
            int net = tally.take(number);
            if (net != 0) {
                return Optional.of(describe(tally, number, net));
            }
        }
        return Optional.empty();
    }

    /** For each row of one member, the net count of its tuple over all other members; but 0 where an earlier row has the same tuple. */
    int[] othersCounts(Buses.Member own) {
        Tally.Rows table = rowsOf(own);
        Tally tally = new Tally(bus.width(), modulus());
        int[] numbers = IntStream.range(0, table.count())
                .map(row -> tally.enter(table, row))
                .toArray();
        int span = bus.width() == 1
                ? IntStream.range(0, table.count())
                                .map(row -> table.entries()[table.start(row)])
                                .max()
                                .orElseThrow()
                        + 1
                : Integer.MAX_VALUE;
        for (Buses.Member member : bus.members()) {
            if (!member.equals(own)) {
                Tally.Rows rows = histogramOf(member, span).orElseGet(() -> rowsOf(member));
                for (int row = 0; row < rows.count(); row++) {
                    int number = rows.countAt(row) == 0 ? Tally.ABSENT : tally.find(rows, row);
                    if (number != Tally.ABSENT) {
                        tally.add(number, rows.countAt(row));
                    }
                }
            }
        }
        return IntStream.of(numbers).map(tally::take).toArray();
    }

    /** A range check with a constant count is counted on the device, as one row for each value under {@code span}, if those are fewer. */
    private Optional<Tally.Rows> histogramOf(Buses.Member member, int span) {
        Lookup.Term term = member.term();
        if (span >= traces.trace(member.table()).shape().height()
                || !term.count().names().isEmpty()) {
            return Optional.empty();
        }
        Scope scope = traces.scope();
        return scope.tidyAll(() -> {
            FieldVector both =
                    traces.onRows(member.table()).evaluation(term.expressions()).evaluate();
            try {
                FieldVector counts =
                        both.slice(0, both.length() / 2).histogram(span).mulInPlace(both.get(both.length() - 1));
                return Optional.of(new Tally.Rows(
                        scope.vector(both.field(), IntStream.range(0, span).toArray())
                                .concat(counts)
                                .transpose(2, span)
                                .toInts(),
                        1));
            } catch (InvalidInputException _) {
                // Some value is past this table, and another table may have it.
                return Optional.<Tally.Rows>empty();
            }
        });
    }

    private Tally.Rows rowsOf(Buses.Member member) {
        return traces.scope().tidyAll(() -> {
            Bindings table = traces.onRows(member.table());
            return new Tally.Rows(
                    table.evaluation(member.term().expressions())
                            .evaluate()
                            .transpose(bus.width() + 1L, table.height())
                            .toInts(),
                    bus.width());
        });
    }

    private String describe(Tally tally, int number, int net) {
        List<String> places = new ArrayList<>();
        String tuple = "";
        for (Buses.Member member : bus.members()) {
            Tally.Rows rows = rowsOf(member);
            for (int row = 0; row < rows.count() && places.size() <= MOST_PLACES; row++) {
                if (rows.countAt(row) != 0 && tally.find(rows, row) == number) {
                    tuple = Arrays.stream(rows.entries(), rows.start(row), rows.start(row) + bus.width())
                            .mapToObj(Integer::toString)
                            .collect(Collectors.joining(", "));
                    places.add("%s by lookup %s in row %s of '%s'"
                            .formatted(
                                    times(rows.countAt(row)),
                                    member.lookup(),
                                    row,
                                    traces.airs().get(member.table()).name()));
                }
            }
        }
        return "%s does not balance: (%s) is %s too often. It is %s%s (lookups and rows count from 0)"
                .formatted(
                        bus.title(),
                        tuple,
                        times(net),
                        String.join(", and ", places.stream().limit(MOST_PLACES).toList()),
                        places.size() > MOST_PLACES ? ", and more" : "");
    }

    private String times(int count) {
        int amount = Math.abs(signed(count));
        return (signed(count) > 0 ? "sent " : "received ") + (amount == 1 ? "once" : amount + " times");
    }

    private int signed(int value) {
        return value > modulus() / 2 ? value - modulus() : value;
    }

    private int modulus() {
        return traces.airs().getFirst().field().modulus().intValueExact();
    }
}

package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The buses of a machine, numbered as Plonky3 does. Each local lookup is a bus of its own. */
final class Buses {
    private final List<Bus> all = new ArrayList<>();

    /** A term, with its table's and its lookup's place in their lists. */
    record Member(int table, int lookup, Lookup.Term term) {}

    /** The title is for messages. */
    record Bus(int number, String title, boolean isLocal, List<Member> members) {
        int width() {
            return members.getFirst().term.values().size();
        }
    }

    /**
     * Finds the buses.
     *
     * @throws InvalidInputException if the tuples of one differ in width, since a shorter one could then pass for a longer
     */
    Buses(List<Air> tables) {
        Map<String, Bus> named = new HashMap<>();
        for (int table = 0; table < tables.size(); table++) {
            List<Lookup> lookups = tables.get(table).lookups();
            for (int index : IntStream.range(0, lookups.size())
                    .boxed()
                    .sorted(Comparator.comparing(i -> lookups.get(i).bus().isPresent()))
                    .toList()) {
                Lookup lookup = lookups.get(index);
                Bus bus = lookup.bus().isPresent()
                        ? named.computeIfAbsent(lookup.bus().get(), name -> add("the bus '" + name + "'", false))
                        : add(
                                "the local lookup " + index + " of '"
                                        + tables.get(table).name() + "'",
                                true);
                for (Lookup.Term term : lookup.terms()) {
                    bus.members.add(new Member(table, index, term));
                    if (term.values().size() != bus.width()) {
                        throw new InvalidInputException(
                                "%s has tuples of width %s, and lookup %s of '%s' has one of width %s"
                                        .formatted(
                                                bus.title,
                                                bus.width(),
                                                index,
                                                tables.get(table).name(),
                                                term.values().size()));
                    }
                }
            }
        }
    }

    List<Bus> all() {
        return all;
    }

    /** The width of the widest tuple, and at least 1. */
    int width() {
        return all.stream().mapToInt(Bus::width).reduce(1, Math::max);
    }

    /** A table's members of each bus that it is on, in the order of its columns: local lookups first, and then as it first names each bus. */
    List<Bus> of(int table) {
        return all.stream()
                .map(bus -> new Bus(
                        bus.number,
                        bus.title,
                        bus.isLocal,
                        bus.members.stream()
                                .filter(member -> member.table == table)
                                .toList()))
                .filter(bus -> !bus.members.isEmpty())
                .sorted(Comparator.comparing((Bus bus) -> !bus.isLocal)
                        .thenComparingInt(bus -> bus.members.getFirst().lookup))
                .toList();
    }

    private Bus add(String title, boolean isLocal) {
        all.add(new Bus(all.size(), title, isLocal, new ArrayList<>()));
        return all.getLast();
    }
}

package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.Expression;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tuples that each row of a table sends or receives. On a bus, the counts of each tuple must add up to zero over all rows of all tables. A local
 * lookup has no bus, and must balance by itself.
 *
 * @param terms one, unless the lookup is local
 */
public record Lookup(Optional<String> bus, List<Term> terms) {
    /**
     * One tuple in each row. It may read columns, fixed columns and public values, but no selector or periodic column.
     *
     * @param count how often the row sends the tuple; a negative count receives it
     * @param countBound the greatest absolute value of the count, which the AIR's constraints must enforce; or 0, on the side that provides a
     *     table. A {@link Machine} refuses heights at which such counts could add up to the modulus.
     */
    public record Term(List<Expression> values, Expression count, long countBound) {
        /**
         * Copies the values.
         *
         * @throws InvalidInputException unless the bound is from 0 to 2^31 − 1
         */
        public Term {
            values = List.copyOf(values);
            if (countBound < 0 || countBound > Integer.MAX_VALUE) {
                throw new InvalidInputException("the bound of a count is from 0 to 2^31 - 1, not " + countBound);
            }
        }

        /** The values, and then the count. */
        List<Expression> expressions() {
            return Stream.concat(values.stream(), Stream.of(count)).toList();
        }
    }

    /**
     * Copies the terms.
     *
     * @throws InvalidInputException if there is none, or a bus has several
     */
    public Lookup {
        terms = List.copyOf(terms);
        if (terms.isEmpty() || (bus.isPresent() && terms.size() > 1)) {
            throw new InvalidInputException(
                    "a lookup has one tuple, or several if it is local, and this has " + terms.size());
        }
    }

    /** Returns the lookup of one tuple on a bus. */
    public static Lookup on(String bus, Term term) {
        return new Lookup(Optional.of(bus), List.of(term));
    }

    /** Returns the lookup of tuples that balance each other within their table. */
    public static Lookup local(List<Term> terms) {
        return new Lookup(Optional.empty(), terms);
    }

    List<Expression> expressions() {
        return terms.stream().flatMap(term -> term.expressions().stream()).toList();
    }
}

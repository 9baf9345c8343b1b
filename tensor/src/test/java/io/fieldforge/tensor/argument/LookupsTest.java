package io.fieldforge.tensor.argument;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.IntegerRange;
import io.fieldforge.poly.Transcript;
import io.fieldforge.tensor.CheatingChannel;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.Table;
import io.fieldforge.tensor.TensorTestBase;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LookupsTest extends TensorTestBase {
    private static final PrimeField FIELD = Bn254.FR;
    private static final Table RANGE = Table.of(new IntegerRange(-8, 10));
    private static final Table SQUARES = Table.of(IntegerRange.signed(3), x -> x * x);

    /** The long tensor has a batch of its own, which has no numerators. */
    @ParameterizedTest
    @ValueSource(ints = {1, 37, 1 << 15})
    void leavesTrueClaimsOnColumnsAndCounts(int length) {
        HostTensor x = random(3, 3, 5);
        List<List<HostTensor>> columns =
                List.of(List.of(random(4, length)), List.of(x, squares(x)), List.of(random(2, 2, 3)));
        Lookups lookups = lookups(List.of(RANGE, SQUARES, RANGE), columns);
        Lookups.Claims claims = verify(lookups, prove(lookups, values(columns), values(columns)));
        for (int i = 0; i < columns.size(); i++) {
            for (int j = 0; j < columns.get(i).size(); j++) {
                Claim claim = claims.columns().get(i).get(j);
                assertEquals(valueAt(columns.get(i).get(j), FIELD, claim.point()), claim.value());
            }
        }
        HostTensor counts = HostTensor.generate(
                Shape.of(8),
                row -> LongStream.of(x.toLongs())
                        .filter(entry -> entry == row - 4)
                        .count());
        Claim claim = claims.multiplicities().getLast();
        assertEquals(valueAt(counts, FIELD, claim.point()), claim.value());
    }

    @Test
    void aRowOfNoTableOrOfAnotherIsRejected() {
        HostTensor x = with(random(3, 3, 5), 0, 0);
        List<List<HostTensor>> honest = List.of(List.of(x), List.of(x, squares(x)));
        Lookups lookups = lookups(List.of(RANGE, SQUARES), honest);
        for (List<List<HostTensor>> dishonest : List.of(
                List.of(List.of(with(x, 0, 11)), honest.getLast()),
                List.of(List.of(x), List.of(x, with(squares(x), 0, 1))),
                List.of(List.of(x), List.of(with(x, 0, 5), squares(x))))) {
            assertRefused("not in its table", () -> verify(lookups, prove(lookups, values(honest), values(dishonest))));
        }
        assertThrows(
                InvalidInputException.class,
                () -> lookups.multiplicities(scope, RANGE, values(List.of(List.of(with(x, 0, -9))))));
    }

    @Test
    void paddingThatIsNotZeroIsRejected() {
        List<List<HostTensor>> honest = List.of(List.of(HostTensor.of(Shape.of(3), 1, 2, 3)));
        Lookups lookups = lookups(List.of(RANGE), honest);
        IntFunction<List<Values>> padded = values(List.of(List.of(HostTensor.of(Shape.of(4), 1, 2, 3, 1))));
        assertRefused("not in its table", () -> verify(lookups, prove(lookups, values(honest), padded)));
    }

    /** With α = -1 and β = 0, the entry 1 has the denominator 0. */
    @Test
    void aChallengeThatMeetsAnEntryFailsCleanly() {
        List<List<HostTensor>> columns = List.of(List.of(HostTensor.of(Shape.of(2), 1, 2)));
        Lookups lookups = lookups(List.of(RANGE), columns);
        Transcript forced = new Transcript() {
            @Override
            public void absorb(String label, byte[] data) {}

            @Override
            public FieldElement challenge(String label, Field field) {
                return field.element(label.equals("alpha") ? -1 : 0);
            }
        };
        List<Values> counts = List.of(lookups.multiplicities(scope, RANGE, values(columns)));
        assertRefused(
                "denominator",
                () -> lookups.prove(new ProofWriter(scope, FIELD, forced), scope, values(columns), counts));
    }

    @Test
    void aFieldInWhichCountsCouldWrapIsRefused() {
        assertRefused("120", () -> new Lookups(SmallFields.BABY_BEAR, List.of(new Lookups.Lookup(RANGE, Shape.of(4)))));
    }

    private static HostTensor squares(HostTensor x) {
        return HostTensor.generate(x.shape(), i -> x.get(i) * x.get(i));
    }

    private static Lookups lookups(List<Table> tables, List<List<HostTensor>> columns) {
        return new Lookups(
                FIELD,
                IntStream.range(0, tables.size())
                        .mapToObj(i -> new Lookups.Lookup(
                                tables.get(i), columns.get(i).getFirst().shape()))
                        .toList());
    }

    private IntFunction<List<Values>> values(List<List<HostTensor>> columns) {
        return index -> columns.get(index).stream()
                .map(column -> Values.of(column.in(scope), FIELD))
                .toList();
    }

    private byte[] prove(Lookups lookups, IntFunction<List<Values>> counted, IntFunction<List<Values>> proved) {
        ProofWriter writer = new ProofWriter(scope, FIELD, Transcript.sha256("test"));
        lookups.prove(
                new CheatingChannel(writer),
                scope,
                proved,
                lookups.tables().stream()
                        .map(table -> lookups.multiplicities(scope, table, counted))
                        .toList());
        return writer.toBytes();
    }

    private static Lookups.Claims verify(Lookups lookups, byte[] proof) {
        return lookups.verify(new ProofReader(proof, FIELD, Transcript.sha256("test")));
    }
}

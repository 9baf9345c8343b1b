package io.fieldforge.examples;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.Poseidon2;
import io.fieldforge.stark.Air;
import io.fieldforge.stark.Stark;
import io.fieldforge.stark.StarkProof;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Proves that one state leads to another by 1,024 permutations of Poseidon2. Each row of the trace is one permutation. */
public final class HashChain {
    private static final Poseidon2 HASH = Poseidon2.KOALA_BEAR_16;
    private static final int ROWS = 1024;

    /** Each cube gets a column, defined by those before it. All else is linear, so every constraint has degree 3. */
    private final Map<String, Expression> definitions = new LinkedHashMap<>();

    private final List<Expression> input = named("in", Expression::column);
    private final List<Expression> output = permute();

    private HashChain() {}

    public static void main(String[] arguments) {
        HashChain chain = new HashChain();
        List<FieldElement> start =
                IntStream.range(0, HASH.width()).mapToObj(HASH.field()::element).toList();
        List<List<FieldElement>> states =
                Stream.iterate(start, HASH::permute).limit(ROWS + 1).toList();
        List<FieldElement> ends =
                Stream.concat(start.stream(), states.getLast().stream()).toList();
        try (Engine engine = Engine.open();
                Scope scope = engine.scope()) {
            Matrix trace = chain.trace(scope, states.subList(0, ROWS));
            Stark stark = Stark.of(chain.air());
            StarkProof proof = stark.prove(trace, ends);
            boolean valid = stark.verify(proof, ends) && proof.logRows() == 10;
            System.out.println(valid);
        }
    }

    private Air air() {
        List<Expression> constraints = new ArrayList<>();
        definitions.forEach((name, value) -> constraints.add(value.sub(Expression.column(name))));
        for (int i = 0; i < HASH.width(); i++) {
            constraints.add(Air.IS_FIRST.mul(input.get(i).sub(Expression.parameter("start" + i))));
            constraints.add(Air.IS_TRANSITION.mul(output.get(i).sub(input.get(i).rotate(1))));
            constraints.add(Air.IS_LAST.mul(output.get(i).sub(Expression.parameter("end" + i))));
        }
        List<String> publicNames = Stream.of("start", "end")
                .flatMap(prefix -> named(prefix, name -> name).stream())
                .toList();
        return Air.of(HASH.field(), columns(), publicNames, constraints);
    }

    /** The host has made the inputs, one from another. The device fills in the other columns. */
    private Matrix trace(Scope scope, List<List<FieldElement>> states) {
        List<String> columns = columns();
        FieldVector values = scope.vector(
                        HASH.field(), states.stream().flatMap(List::stream).toList())
                .transpose(ROWS, HASH.width())
                .pad((long) ROWS * columns.size());
        Function<String, FieldVector> column =
                name -> values.slice((long) ROWS * columns.indexOf(name), ROWS * (columns.indexOf(name) + 1L));
        definitions.forEach((name, value) -> {
            Evaluation evaluation = Evaluation.of(List.of(value));
            value.names().forEach(used -> evaluation.with(used, column.apply(used)));
            evaluation.evaluateInto(List.of(column.apply(name)));
        });
        return Matrix.ofColumns(values, columns.size());
    }

    private List<String> columns() {
        return Stream.concat(named("in", name -> name).stream(), definitions.keySet().stream())
                .toList();
    }

    private List<Expression> permute() {
        Poseidon2.Parameters shape = HASH.parameters();
        Iterator<BigInteger> constants = HASH.roundConstants().iterator();
        List<Expression> state = mix(input, true);
        for (int round = -shape.fullRounds() / 2; round < shape.partialRounds() + shape.fullRounds() / 2; round++) {
            boolean full = round < 0 || round >= shape.partialRounds();
            for (int i = 0; i < (full ? HASH.width() : 1); i++) {
                String name = "cube" + definitions.size();
                definitions.put(
                        name,
                        state.get(i)
                                .add(Expression.constant(constants.next().longValue()))
                                .pow(3));
                state.set(i, Expression.column(name));
            }
            state = mix(state, full);
        }
        return state;
    }

    /** A full round's matrix has the circulant (2, 3, 1, 1) in each block of four, and twice that on the diagonal. */
    private static List<Expression> mix(List<Expression> state, boolean full) {
        Expression sum = state.stream().reduce(Expression::add).orElseThrow();
        List<Expression> mixed = new ArrayList<>();
        for (int i = 0; i < state.size(); i++) {
            Expression value = full
                    ? circulant(state, i)
                    : state.get(i)
                            .mul(Expression.constant(
                                    HASH.parameters().diagonal().get(i).longValue()))
                            .add(sum);
            for (int other = i % 4; full && other < state.size(); other += 4) {
                value = value.add(circulant(state, other));
            }
            mixed.add(value);
        }
        return mixed;
    }

    private static Expression circulant(List<Expression> state, int i) {
        IntFunction<Expression> at = k -> state.get(i - i % 4 + (i + k) % 4);
        return at.apply(0)
                .mul(Expression.constant(2))
                .add(at.apply(1).mul(Expression.constant(3)))
                .add(at.apply(2))
                .add(at.apply(3));
    }

    private static <T> List<T> named(String prefix, Function<String, T> make) {
        return IntStream.range(0, HASH.width())
                .mapToObj(i -> make.apply(prefix + i))
                .toList();
    }
}

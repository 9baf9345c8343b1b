package io.fieldforge.checks.bench;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;

/** PLONK's quotient, before the division by the vanishing polynomial: the gate, the permutation and its boundary. */
final class QuotientWorkload {
    /** On a coset of four times the circuit's size, the circuit's next row is four rows on. */
    private static final int NEXT_ROW = 4;

    private static final Expression QUOTIENT = Expression.parse("""
    a*b*qm + a*ql + b*qr + c*qo + qc + public
    + alpha * ((a + beta*x + gamma) * (b + beta*k1*x + gamma) * (c + beta*k2*x + gamma) * z
             - (a + beta*s1 + gamma) * (b + beta*s2 + gamma) * (c + beta*s3 + gamma) * z[4])
    + alpha^2 * (z - 1) * first""");
    private static final List<String> COLUMNS =
            List.of("a", "b", "c", "z", "qm", "ql", "qr", "qo", "qc", "public", "s1", "s2", "s3", "first");
    private static final List<String> PARAMETERS = List.of("alpha", "beta", "gamma", "k1", "k2");

    private QuotientWorkload() {}

    static Workload<FieldVector> of(Scope scope, BenchmarkName name) {
        Field field = name.field();
        Domain domain = Domain.of(field, name.total()).coset(field.element(7));
        Random random = new Random(1);
        Map<String, FieldVector> columns = COLUMNS.stream()
                .collect(
                        Collectors.toMap(column -> column, _ -> scope.random(field, domain.size(), random.nextLong())));
        Map<String, FieldElement> parameters =
                PARAMETERS.stream().collect(Collectors.toMap(parameter -> parameter, _ -> field.random(random)));
        Evaluation evaluation = Evaluation.of(List.of(QUOTIENT)).over(domain);
        columns.forEach(evaluation::with);
        parameters.forEach(evaluation::with);
        return new Workload<>(
                evaluation::evaluate,
                result -> FieldWorkloads.holdsAtSamples(domain.size(), row -> {
                    Map<String, FieldElement> values = new HashMap<>(parameters);
                    columns.forEach((column, vector) -> values.put(column, vector.get(row)));
                    FieldElement nextZ =
                            Objects.requireNonNull(columns.get("z")).get((row + NEXT_ROW) % domain.size());
                    return result.get(row)
                            .equals(onHost(key -> Objects.requireNonNull(values.get(key)), domain.element(row), nextZ));
                }));
    }

    /** The same formula in host elements, which owe nothing to the parser or to a printer of formulas. */
    private static FieldElement onHost(Function<String, FieldElement> value, FieldElement x, FieldElement nextZ) {
        FieldElement one = x.field().one();
        FieldElement gate = value.apply("a")
                .mul(value.apply("b"))
                .mul(value.apply("qm"))
                .add(value.apply("qc"))
                .add(value.apply("public"));
        FieldElement identity = value.apply("z");
        FieldElement permuted = nextZ;
        List<FieldElement> cosets = List.of(one, value.apply("k1"), value.apply("k2"));
        for (int i = 0; i < cosets.size(); i++) {
            FieldElement wire = value.apply(COLUMNS.get(i));
            FieldElement shifted = wire.add(value.apply("gamma"));
            gate = gate.add(wire.mul(value.apply(List.of("ql", "qr", "qo").get(i))));
            identity = identity.mul(
                    shifted.add(value.apply("beta").mul(cosets.get(i)).mul(x)));
            permuted = permuted.mul(shifted.add(value.apply("beta").mul(value.apply("s" + (i + 1)))));
        }
        FieldElement boundary = value.apply("z").sub(one).mul(value.apply("first"));
        return boundary.mul(value.apply("alpha"))
                .add(identity)
                .sub(permuted)
                .mul(value.apply("alpha"))
                .add(gate);
    }
}

package io.fieldforge.internal.compiler.ir.formula;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.Naive;
import io.fieldforge.algebra.Bls12377;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.reference.NaiveField;
import io.fieldforge.reference.NaivePolynomials;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FormulaTest {
    private static final BigInteger P = Bn254.FR.modulus();
    private static final FieldType TYPE = new FieldType.Prime(P);
    private static final Residues RESIDUES = new Residues(P);

    @Test
    void equalSubexpressionsAreComputedOnce() {
        Formula formula = Formula.of(
                TYPE,
                2,
                in -> List.of(in.get(0)
                        .mul(in.get(1))
                        .add(in.get(1).mul(in.get(0)))
                        .mul(in.get(0).constant(-1))));
        assertEquals(1, formula.products());
        assertEquals(
                List.of(P.subtract(BigInteger.valueOf(12))),
                formula.evaluate(RESIDUES, i -> BigInteger.valueOf(2 + i)));
    }

    @Test
    void fusingHoistingAndCuttingKeepTheValues() {
        Random random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            List<BigInteger> inputs = new NaivePolynomials(P).random(4, random);
            Formula formula = Formula.of(TYPE, inputs.size(), in -> randomResults(in, random));
            List<BigInteger> expected = formula.evaluate(RESIDUES, inputs::get);
            assertEquals(expected, formula.fused().evaluate(RESIDUES, inputs::get));

            Hoisting split = Hoisting.of(formula, input -> input < 2);
            List<BigInteger> shared = split.shared().evaluate(RESIDUES, inputs.subList(0, 2)::get);
            assertEquals(expected, split.perRow().evaluate(RESIDUES, input -> switch (split.sources()
                    .get(input)) {
                case Hoisting.Shared(int result) -> shared.get(result);
                case Hoisting.Varying(int index) -> inputs.get(index);
            }));
            assertEquals(expected, inStages(formula, inputs, 1 + trial % 7));
        }
    }

    @Test
    void aLoweredFormulaMatchesTheReferenceExtension() {
        NaiveField naive = Naive.field(Bls12377.FP2);
        BigInteger p = Bls12377.FP.modulus();
        FieldType type = new FieldType.Quadratic(p, Bls12377.FP2.nonResidue().toBigInteger());
        List<BigInteger> in = new NaivePolynomials(p).random(4, new Random(2));
        Formula formula = Formula.of(
                type,
                2,
                terms -> List.of(terms.get(0).mul(terms.get(1)).sub(terms.get(0).square())));
        assertEquals(
                naive.mul(in.subList(0, 2), naive.sub(in.subList(2, 4), in.subList(0, 2))),
                formula.lowered().evaluate(new Residues(p), in::get));
    }

    private static List<BigInteger> inStages(Formula formula, List<BigInteger> inputs, int operations) {
        Layout layout = Layout.of(formula.outputs().size(), inputs.size());
        Map<Layout.Place, BigInteger> memory = new HashMap<>();
        IntStream.range(0, inputs.size())
                .forEach(i -> memory.put(layout.inputs().get(i), inputs.get(i)));
        for (Stages.Stage stage : Stages.of(formula, layout, operations).stages()) {
            List<BigInteger> results = stage.formula()
                    .evaluate(RESIDUES, i -> memory.get(stage.layout().inputs().get(i)));
            IntStream.range(0, results.size())
                    .forEach(i -> memory.put(stage.layout().outputs().get(i), results.get(i)));
        }
        return layout.outputs().stream().map(memory::get).toList();
    }

    private static List<Term> randomResults(List<Term> inputs, Random random) {
        List<Term> terms = new ArrayList<>(inputs);
        Supplier<Term> any = () -> terms.get(random.nextInt(terms.size()));
        for (int i = 0; i < 40; i++) {
            terms.add(
                    switch (random.nextInt(6)) {
                        case 0 -> any.get().add(any.get());
                        case 1 -> any.get().sub(any.get());
                        case 2 -> any.get().neg();
                        case 3 -> any.get().constant(random.nextInt(-2, 5));
                        default -> any.get().mul(any.get());
                    });
        }
        return Stream.generate(any).limit(6).toList();
    }
}

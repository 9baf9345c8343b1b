package io.fieldforge.plonk;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.R1cs;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A circuit's constraints as gates qm·a·b + ql·a + qr·b + qo·c + qc = 0, the same ones as snarkjs makes. The first gates hold the public
 * wires. A sum that is too long for a gate is shortened by additions, each of which defines a new wire.
 */
final class Gates {
    static final int WIRES = 3;

    private final PrimeField field;
    private final List<Gate> gates = new ArrayList<>();
    private final List<Addition> additions = new ArrayList<>();
    private final int circuitWires;

    /** A wire times a coefficient. */
    record Term(int wire, FieldElement coefficient) {}

    /** The wires a, b and c, and the selectors qm, ql, qr, qo and qc. */
    record Gate(List<Integer> wires, List<FieldElement> selectors) {}

    record Addition(Term left, Term right) {}

    /** A constant, and some terms on other wires than 0. */
    private record Sum(FieldElement constant, List<Term> terms) {}

    /** The list has the coefficient of each of the circuit's terms. */
    Gates(R1cs circuit, List<FieldElement> coefficients) {
        field = circuit.field();
        circuitWires = circuit.wires();
        IntStream.rangeClosed(1, circuit.publicWires())
                .forEach(wire -> addLinear(new TreeMap<>(Map.of(wire, field.one()))));
        for (int constraint = 0; constraint < circuit.constraints(); constraint++) {
            List<NavigableMap<Integer, FieldElement>> sums = new ArrayList<>();
            for (int sum = 3 * constraint; sum < 3 * constraint + 3; sum++) {
                sums.add(new TreeMap<>());
                for (int term = circuit.firstTerm(sum); term < circuit.firstTerm(sum + 1); term++) {
                    sums.getLast().merge(circuit.wire(term), coefficients.get(term), FieldElement::add);
                }
            }
            add(sums.get(0), sums.get(1), sums.get(2));
        }
    }

    List<Gate> gates() {
        return gates;
    }

    List<Addition> additions() {
        return additions;
    }

    /** The circuit's own, and then those of the additions. */
    int wires() {
        return circuitWires + additions.size();
    }

    private void add(
            NavigableMap<Integer, FieldElement> a,
            NavigableMap<Integer, FieldElement> b,
            NavigableMap<Integer, FieldElement> c) {
        if (a.isEmpty() || b.isEmpty()) {
            addLinear(c);
        } else if (a.lastKey() == 0 || b.lastKey() == 0) {
            FieldElement factor = (a.lastKey() == 0 ? a : b).firstEntry().getValue();
            NavigableMap<Integer, FieldElement> difference = new TreeMap<>();
            (a.lastKey() == 0 ? b : a).forEach((wire, value) -> difference.put(wire, value.mul(factor)));
            c.forEach((wire, value) -> difference.merge(wire, value.neg(), FieldElement::add));
            addLinear(difference);
        } else {
            addProduct(shortened(a, 1), shortened(b, 1), shortened(c, 1));
        }
    }

    private void addLinear(NavigableMap<Integer, FieldElement> zero) {
        Sum sum = shortened(zero, WIRES);
        addGate(field.zero(), sum.terms, sum.constant);
    }

    /** (α·a + k)·(β·b + l) − (γ·c + m), multiplied out. */
    private void addProduct(Sum left, Sum right, Sum result) {
        Term a = left.terms.getFirst();
        Term b = right.terms.getFirst();
        Term c = result.terms.getFirst();
        addGate(
                a.coefficient.mul(b.coefficient),
                List.of(
                        new Term(a.wire, a.coefficient.mul(right.constant)),
                        new Term(b.wire, b.coefficient.mul(left.constant)),
                        negated(c)),
                left.constant.mul(right.constant).sub(result.constant));
    }

    /** Exactly that many terms. The first two give way to their sum, which joins the end, so that additions make a shallow tree. */
    private Sum shortened(NavigableMap<Integer, FieldElement> sum, int length) {
        Deque<Term> terms = new ArrayDeque<>();
        sum.tailMap(1).forEach((wire, coefficient) -> terms.add(new Term(wire, coefficient)));
        while (terms.size() > length) {
            Addition addition = new Addition(terms.remove(), terms.remove());
            terms.add(new Term(wires(), field.one()));
            additions.add(addition);
            addGate(
                    field.zero(),
                    List.of(negated(addition.left), negated(addition.right), terms.getLast()),
                    field.zero());
        }
        terms.addAll(Collections.nCopies(length - terms.size(), new Term(0, field.zero())));
        return new Sum(sum.getOrDefault(0, field.zero()), List.copyOf(terms));
    }

    private void addGate(FieldElement product, List<Term> linear, FieldElement constant) {
        gates.add(new Gate(
                linear.stream().map(Term::wire).toList(),
                List.of(
                        product,
                        linear.get(0).coefficient,
                        linear.get(1).coefficient,
                        linear.get(2).coefficient,
                        constant)));
    }

    private static Term negated(Term term) {
        return new Term(term.wire, term.coefficient.neg());
    }
}

package io.fieldforge.internal.compiler.target.kernel;

import io.fieldforge.algebra.Curve;
import io.fieldforge.internal.compiler.ir.formula.EdwardsLaw;
import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.GroupLaw;
import io.fieldforge.internal.compiler.ir.formula.Term;
import io.fieldforge.internal.values.HostField;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The group law as statements, for the holes of the kernel files. Each reads and writes the variables that its hole has around it. */
public final class CurveFormulas {
    private static final FormulaPrinter HOT = FormulaPrinter.over("FIELD");
    private static final FormulaPrinter COLD = HOT.withCalledProducts();

    private static final String EDWARDS_BASE = "q.half_difference, q.half_sum, q.dxy";

    private final FieldType type;
    private final boolean hasA;
    private final Map<String, String> holes = new HashMap<>();

    private CurveFormulas(Curve curve) {
        type = HostField.of(curve.baseField()).arithmetic().type();
        hasA = !curve.a().isZero();
    }

    /** The statements, by the name of their hole. */
    public static Map<String, String> of(Curve curve) {
        CurveFormulas formulas = new CurveFormulas(curve);
        formulas.addAffine();
        formulas.addProjective();
        return formulas.holes;
    }

    /** The same for a curve that has an {@link EdwardsForm}. */
    public static Map<String, String> inEdwardsForm(Curve curve) {
        CurveFormulas formulas = new CurveFormulas(curve);
        EdwardsLaw law = EdwardsForm.of(curve).orElseThrow();
        formulas.addEdwardsMaps(law);
        formulas.addEdwardsSums(law);
        return formulas.holes;
    }

    private void addAffine() {
        UnaryOperator<List<Term>> rescale =
                in -> GroupLaw.rescale(GroupLaw.Affine.of(in, 0), in.get(2)).coordinates();
        put("rescale", HOT, "r.x, r.y, factor", "r.x, r.y", rescale);
        put("rescaleByCalls", COLD, "p.x, p.y, inverse", "r.x, r.y", rescale);
        put(
                "ySquared",
                COLD,
                "x, POINT_A, POINT_B",
                "return",
                in -> List.of(GroupLaw.ySquared(in.get(0), a(in.get(1)), in.get(2))));
        put(
                "tangentNumerator",
                COLD,
                "sum.x, POINT_A",
                "dy",
                in -> List.of(GroupLaw.tangentNumerator(in.get(0), a(in.get(1)))));
        put(
                "sumAlong",
                HOT,
                "slope, sum.x, sum.y, other_x",
                "sum.x, sum.y",
                in -> GroupLaw.sumAlong(in.get(0), GroupLaw.Affine.of(in, 1), in.get(3))
                        .coordinates());
    }

    private void addProjective() {
        String jacobian = "p.x, p.y, p.z";
        String xyzz = "p.x, p.y, p.zz, p.zzz";
        put(
                "twice",
                HOT,
                jacobian + ", a",
                jacobian,
                in -> GroupLaw.twice(GroupLaw.Jacobian.of(in), a(in.get(3))).coordinates());
        put(
                "addOnSameZ",
                HOT,
                jacobian + ", dx, dy",
                jacobian,
                in -> GroupLaw.addOnSameZ(GroupLaw.Jacobian.of(in), in.get(3), in.get(4))
                        .coordinates());
        UnaryOperator<List<Term>> twice =
                in -> GroupLaw.twice(GroupLaw.Xyzz.of(in), a(in.get(4))).coordinates();
        put("xyzzTwice", HOT, xyzz + ", POINT_A", xyzz, twice);
        putForTeam("xyzzTwiceTogether", xyzz + ", POINT_A", xyzz, twice);
        String both = xyzz + ", q.x, q.y, q.zz, q.zzz";
        put("xyzzOnCommonZ", HOT, both, xyzz + ", q.x, q.y", in -> {
            GroupLaw.Xyzz p = GroupLaw.Xyzz.of(in);
            GroupLaw.Xyzz q = GroupLaw.Xyzz.of(in.subList(4, 8));
            GroupLaw.Xyzz left = GroupLaw.onCommonZ(p, q);
            GroupLaw.Xyzz right = GroupLaw.onCommonZ(q, p);
            return List.of(left.x(), left.y(), left.zz(), left.zzz(), right.x(), right.y());
        });
        putForTeam(
                "xyzzAddTogether",
                both,
                "sum.x, sum.y, sum.zz, sum.zzz",
                in -> GroupLaw.add(GroupLaw.Xyzz.of(in), GroupLaw.Xyzz.of(in.subList(4, 8)))
                        .coordinates());
        put(
                "xyzzAddOnSameZ",
                HOT,
                xyzz + ", dx, dy",
                xyzz,
                in -> GroupLaw.addOnSameZ(GroupLaw.Xyzz.of(in), in.get(4), in.get(5))
                        .coordinates());
    }

    private void addEdwardsMaps(EdwardsLaw law) {
        put("edwardsFromAffine", COLD, "p.x, p.y", "x, y, z", in -> law.image(GroupLaw.Affine.of(in, 0)));
        put(
                "edwardsBase",
                COLD,
                "x, y, inverse",
                EDWARDS_BASE,
                in -> law.base(in.get(0).mul(in.get(2)), in.get(1).mul(in.get(2)))
                        .coordinates());
        put(
                "edwardsToJacobian",
                COLD,
                "p.x, p.y, p.z",
                "r.x, r.y, r.z",
                in -> law.preimage(in.get(0), in.get(1), in.get(2)).coordinates());
    }

    private void addEdwardsSums(EdwardsLaw law) {
        String p = "p.x, p.y, p.z, p.t";
        put(
                "edwardsAddBase",
                HOT,
                p + ", " + EDWARDS_BASE,
                p,
                in -> EdwardsLaw.add(
                                EdwardsLaw.Extended.of(in, 0), new EdwardsLaw.Base(in.get(4), in.get(5), in.get(6)))
                        .coordinates());
        UnaryOperator<List<Term>> twice =
                in -> EdwardsLaw.twice(EdwardsLaw.Extended.of(in, 0)).coordinates();
        put("edwardsTwice", HOT, p, p, twice);
        putForTeam("edwardsTwiceTogether", p, p, twice);
        String both = p + ", q.x, q.y, q.z, q.t";
        UnaryOperator<List<Term>> add = in -> law.add(EdwardsLaw.Extended.of(in, 0), EdwardsLaw.Extended.of(in, 4))
                .coordinates();
        put("edwardsAdd", HOT, both, p, add);
        putForTeam("edwardsAddTogether", both, p, add);
    }

    /** A zero takes its products with it. */
    private Term a(Term variable) {
        return hasA ? variable : variable.constant(0);
    }

    private void putForTeam(String hole, String inputs, String outputs, UnaryOperator<List<Term>> body) {
        List<String> names = List.of(inputs.split(", ", -1));
        holes.put(
                hole, TeamPrinter.print(Formula.of(type, names.size(), body), names, List.of(outputs.split(", ", -1))));
    }

    private void put(
            String hole, FormulaPrinter printer, String inputs, String outputs, UnaryOperator<List<Term>> body) {
        holes.put(hole, printer.print(Formula.of(type, inputs.split(",", -1).length, body), inputs, outputs));
    }
}

package io.fieldforge.stark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DistancesTest {
    @Test
    void eachResultIsTheInverseOfItsDistanceInAnExtensionOfAnyDegree() {
        PrimeField base = SmallFields.BABY_BEAR;
        try (Engine engine = Engine.open("cpu");
                Scope scope = engine.scope()) {
            FieldVector points = scope.random(base, 100, 1);
            for (Field field : List.of(
                    base,
                    base.extension(2, base.element(11)),
                    SmallFields.BABY_BEAR_4,
                    base.extension(5, base.element(2)))) {
                for (FieldElement z : List.of(field.random(new Random(2)), field.one())) {
                    assertEquals(
                            points.toList().stream()
                                    .map(x -> z.sub(field.lift(x)).inverse())
                                    .toList(),
                            Distances.inverses(z, points).toList());
                }
                assertThrows(ArithmeticException.class, () -> Distances.inverses(field.lift(points.get(7)), points));
            }
        }
    }
}

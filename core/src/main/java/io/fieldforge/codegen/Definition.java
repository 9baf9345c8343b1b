package io.fieldforge.codegen;

import io.fieldforge.algebra.BinomialField;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.QuadraticField;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.target.kernel.CurveSource;
import io.fieldforge.internal.compiler.target.kernel.FieldSource;
import io.fieldforge.internal.compiler.target.kernel.Template;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One named thing in a source file: templates, and the values of their placeholders. */
sealed interface Definition {
    String name();

    /** The field or curve that this defines; for kernels, their template. */
    Object subject();

    String print(Target target, LimbWidth width);

    /** The identifiers that this declares. */
    Set<String> symbols();

    default String describe() {
        return subject() + " as " + name();
    }

    record Prime(String name, PrimeField subject, @Nullable LimbWidth ownWidth) implements Definition {
        @Override
        public String print(Target target, LimbWidth width) {
            Radix radix = Radix.packed(subject.modulus(), (ownWidth == null ? width : ownWidth).bits());
            return Template.fill(FieldSource.prime(subject, radix, target), Map.of("FIELD", name));
        }

        @Override
        public Set<String> symbols() {
            return Template.symbols(name, "FIELD", "field_prime", "field_inverse", "field_common");
        }
    }

    record Extension(String name, QuadraticField subject, String base) implements Definition {
        @Override
        public String print(Target target, LimbWidth width) {
            return Template.fill(FieldSource.extension(subject), Map.of("FIELD", name, "BASE", base));
        }

        @Override
        public Set<String> symbols() {
            return Template.symbols(name, "FIELD", "field_quadratic", "field_common");
        }
    }

    record Binomial(String name, BinomialField subject, String base) implements Definition {
        @Override
        public String print(Target target, LimbWidth width) {
            return Template.fill(FieldSource.extension(subject), Map.of("FIELD", name, "BASE", base));
        }

        @Override
        public Set<String> symbols() {
            return Template.symbols(name, "FIELD", "field_binomial", "field_common");
        }
    }

    record Group(String name, Curve subject, String base, String scalars) implements Definition {
        @Override
        public String print(Target target, LimbWidth width) {
            return Template.fill(CurveSource.of(subject), Map.of("POINT", name, "FIELD", base, "SCALAR", scalars));
        }

        @Override
        public Set<String> symbols() {
            return Template.symbols(name, "POINT", "ec", "ec_multiply");
        }
    }

    /** Stand-alone kernels on the field or curve {@code name}. */
    record Kernels(String name, String subject, Map<String, String> placeholders, Set<String> symbols)
            implements Definition {
        static Kernels fft(String field) {
            return radixFft(field, field, field, field + "_mul");
        }

        static Kernels pointFft(String curve, String scalars) {
            return radixFft(curve, curve + "_jacobian", scalars, curve + "_mul");
        }

        static Kernels msm(String curve, String scalars) {
            return new Kernels(
                    curve, "standalone_msm", Map.of("POINT", curve, "SCALAR", scalars), Set.of(curve + "_multiexp"));
        }

        private static Kernels radixFft(String name, String element, String scalars, String scale) {
            return new Kernels(
                    name,
                    "standalone_fft",
                    Map.of("GROUP", name, "ELEMENT", element, "SCALAR", scalars, "SCALE", scale),
                    Set.of(name + "_radix_fft", name + "_mul_by_field"));
        }

        @Override
        public String print(Target target, LimbWidth width) {
            return Template.fill(Template.read(subject), placeholders);
        }
    }
}

package io.fieldforge.command;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.formats.CurveFile;
import io.fieldforge.formats.ElementSyntax;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.Numbers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Fields, curves, elements and domains, as options name them. */
public final class Arguments {
    public static final String FIELD = "A name, such as bls12-381-fr, or a modulus.";
    public static final String CURVE = "A name, such as bls12-381-g1, or a JSON file of parameters.";
    public static final String ROOT = "The forward root of unity, whose order must be the size.";

    private Arguments() {}

    public static Field field(String text) {
        return text.matches("[-+]?\\d.*")
                ? PrimeField.of(Numbers.parse(text))
                : Catalogue.field(text.toLowerCase(Locale.ROOT));
    }

    public static Curve curve(String text, Streams streams) {
        String name = text.toLowerCase(Locale.ROOT);
        boolean isFile =
                !Catalogue.curveNames().contains(name) && (text.matches("-|.*[./].*") || Files.exists(Path.of(text)));
        return isFile ? CurveFile.read(streams.input(text)) : Catalogue.curve(name);
    }

    /** In an extension, "c0" or "c0,c1". */
    public static FieldElement element(String option, Field field, String text) {
        try {
            List<String> parts = List.of(text.split(",", field.degree()));
            return parts.size() == 1 ? field.element(Numbers.parse(text)) : new ElementSyntax(field).parse(parts);
        } catch (InvalidInputException e) {
            throw new InvalidInputException(option + ": " + e.getMessage());
        }
    }

    /** The domain for {@code size} items of a file. */
    public static Domain domain(Field field, long size, @Nullable String root, InputFile file) {
        FieldElement given = root == null ? null : element("--root", field, root);
        return file.blaming(() -> given == null ? Domain.of(field, size) : Domain.ofRoot(given, size));
    }
}

package io.fieldforge.codegen;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.internal.compiler.target.kernel.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The definitions of one source file in the order of their use, with no two that declare the same identifier. */
final class Definitions {
    private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z][A-Za-z0-9_]{0,199}");
    private static final Pattern KEYWORD = Pattern.compile(
            "auto|break|case|class|const|constant|continue|default|delete|do|else|enum|explicit|export|extern|friend"
                    + "|global|goto|inline|kernel|local|mutable|namespace|new|operator|private|protected|public|register"
                    + "|restrict|signed|static|struct|switch|template|this|throw|try|catch|typename|union|using|virtual"
                    + "|void|volatile|if|for|while|return|sizeof|typedef|true|false|unsigned|and|or|not|xor|(u?(char|short|int|long)|float|double|half|bool)\\d*");

    private final List<Definition> ordered = new ArrayList<>();
    private final Map<String, Definition> owners = new HashMap<>();

    void add(Definition definition) {
        if (ordered.contains(definition)) {
            return;
        }
        String name = definition.name();
        if (!IDENTIFIER.matcher(name).matches()) {
            throw new InvalidInputException(
                    "'" + name + "' is not a C identifier: use a letter, then letters, digits or _");
        }
        if (KEYWORD.matcher(name).matches() || Template.isReserved(name)) {
            throw new InvalidInputException(
                    "the name '" + name + "' is taken by C or by the generated code; choose another");
        }
        Set<String> symbols = definition.symbols();
        for (String symbol : symbols) {
            Definition owner = owners.get(symbol);
            if (owner != null) {
                throw new InvalidInputException("'%s' would name two things, from %s and from %s; choose another name"
                        .formatted(symbol, owner.describe(), definition.describe()));
            }
        }
        symbols.forEach(symbol -> owners.put(symbol, definition));
        ordered.add(definition);
    }

    List<Definition> all() {
        return ordered;
    }

    /** Gives the fields their names that generated code could not use: see {@link Template#typeName}. */
    String lateTypeNames() {
        return ordered.stream()
                .filter(definition -> definition.subject() instanceof Field
                        && !Template.typeName(definition.name()).equals(definition.name()))
                .map(field -> "\ntypedef " + Template.typeName(field.name()) + " " + field.name() + ";\n")
                .collect(Collectors.joining());
    }

    Optional<String> nameOf(Object fieldOrCurve) {
        return ordered.stream()
                .filter(definition -> definition.subject().equals(fieldOrCurve))
                .map(Definition::name)
                .findFirst();
    }

    Set<Field> fields() {
        return subjects(Field.class);
    }

    Set<Curve> curves() {
        return subjects(Curve.class);
    }

    private <T> Set<T> subjects(Class<T> kind) {
        return ordered.stream()
                .map(Definition::subject)
                .filter(kind::isInstance)
                .map(kind::cast)
                .collect(Collectors.toUnmodifiableSet());
    }
}

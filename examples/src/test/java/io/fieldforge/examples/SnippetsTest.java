package io.fieldforge.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnippetsTest {
    private static final Pattern SNIPPET =
            Pattern.compile("\\{@snippet :\n(.*?)\n \\* }\n( \\*\n)?(?= \\*/| \\* @)", Pattern.DOTALL);
    private static final String IMPORTS = Stream.of(
                    "java.math",
                    "java.nio.file",
                    "java.util",
                    "io.fieldforge.algebra",
                    "io.fieldforge.codegen",
                    "io.fieldforge.compute",
                    "io.fieldforge.poly",
                    "io.fieldforge.hash",
                    "io.fieldforge.stark",
                    "io.fieldforge.tensor",
                    "io.fieldforge.tensor.model",
                    "io.fieldforge.circom",
                    "io.fieldforge.witness",
                    "io.fieldforge.plonk",
                    "io.fieldforge.kzg",
                    "io.fieldforge.groth16")
            .map(name -> "import " + name + ".*;")
            .collect(Collectors.joining());

    /** A snippet is the body of a method that has an engine and a scope. */
    @Test
    void everySnippetOfTheJavadocCompiles(@TempDir Path folder) throws IOException {
        List<String> methods = new ArrayList<>();
        for (String module : List.of("core", "kzg", "circom", "witness", "groth16", "plonk", "stark", "tensor")) {
            try (Stream<Path> files = Files.walk(Machine.root().resolve(module + "/src/main/java"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    SNIPPET.matcher(Files.readString(file))
                            .results()
                            .forEach(snippet ->
                                    methods.add("void snippet%s(Engine engine, Scope scope) throws Exception {\n%s\n}"
                                            .formatted(
                                                    methods.size(),
                                                    snippet.group(1).replaceAll("(?m)^ \\*", ""))));
                }
            }
        }
        assertTrue(methods.size() > 15, methods.size() + " snippets");
        Path source = Files.writeString(
                folder.resolve("Snippets.java"), IMPORTS + "class Snippets {" + String.join("\n", methods) + "}");
        assertEquals(
                0,
                ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, "-cp", System.getProperty("java.class.path"), source.toString()));
    }
}

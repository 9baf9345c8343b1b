package io.fieldforge.internal.backend.gpu.program;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.codegen.LimbWidth;
import io.fieldforge.codegen.Target;
import io.fieldforge.internal.backend.gpu.GpuBackend;
import io.fieldforge.internal.backend.gpu.moves.MovesProgram;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.LaunchQueue;
import io.fieldforge.internal.driver.Span;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds each launch record against the head of its kernel, so that a mismatch fails without a GPU. */
class LaunchesTest {
    private static final Pattern KERNEL =
            Pattern.compile("KERNEL void (?:GROUP_LIMITS\\([^)]*\\)\\s*)?(\\w+)\\(([^{]*)\\) \\{");

    @Test
    void everyKernelHasARecordWithItsParameters() {
        for (EngineProgram program : SamplePrograms.on(Bn254.G1)) {
            String source = ownSource(program);
            Map<String, List<String>> records = Stream.of(program.getClass().getDeclaredClasses())
                    .filter(Launch.class::isAssignableFrom)
                    .collect(Collectors.toMap(
                            type -> Arguments.snakeCase(type.getSimpleName()), type -> parameters(type, source)));
            assertFalse(records.isEmpty());
            assertEquals(kernels(source), records, program.toString());
        }
    }

    @Test
    void everyProgramIsSampled() {
        Set<String> all = new ClassFileImporter()
                .importPackagesOf(GpuBackend.class).stream()
                        .filter(type -> type.isRecord() && type.isAssignableTo(EngineProgram.class))
                        .map(type -> type.getName())
                        .collect(Collectors.toSet());
        assertEquals(
                all,
                SamplePrograms.on(Bn254.G1).stream()
                        .map(program -> program.getClass().getName())
                        .collect(Collectors.toSet()));
    }

    @ParameterizedTest
    @CsvSource({"uint log_row,ulong log_row", "uint log_row,uint log_size", "void bit_reverse,void reverse"})
    void aChangedKernelIsNoticed(String from, String to) {
        String source = ownSource(MovesProgram.forItems(4));
        List<String> record = parameters(MovesProgram.BitReverse.class, source);
        assertEquals(record, kernels(source).get("bit_reverse"));
        assertNotEquals(record, kernels(source.replace(from, to)).get("bit_reverse"));
    }

    private static String ownSource(EngineProgram program) {
        String source = program.source().build(Target.OPENCL, LimbWidth.BITS_32).replaceAll("//.*", "");
        return source.substring(source.indexOf("#line 1 \"macros\""));
    }

    private static Map<String, List<String>> kernels(String source) {
        return KERNEL.matcher(source)
                .results()
                .collect(Collectors.toMap(head -> head.group(1), head -> declared(head.group(2), source)));
    }

    /** Each as its kind and its name. A word alone is a macro for more. */
    private static List<String> declared(String list, String source) {
        String expanded = list.replace("OPERANDS ", "OPERANDS, ");
        return Stream.of(expanded.replaceAll("SPAN\\([^,]*, (\\w+)\\)", "span $1")
                        .split(","))
                .map(String::strip)
                .filter(parameter -> !parameter.isEmpty())
                .flatMap(parameter -> parameter.matches("[A-Z_]+")
                        ? declared(
                                find("#define " + parameter + " ((?:.*\\\\\n)*.*)", source)
                                        .replace("\\\n", ""),
                                source)
                                .stream()
                        : Stream.of(parameter
                                .replaceAll("^(GLOBAL|LOCAL) .*\\* ?", "$1 ")
                                .replaceAll("^[us]long", "long")))
                .toList();
    }

    private static List<String> parameters(Class<?> record, String source) {
        Map<Class<?>, String> kinds = Map.of(
                Span.class,
                "span",
                Buffer.class,
                "GLOBAL",
                LaunchQueue.Local.class,
                "LOCAL",
                int.class,
                "uint",
                boolean.class,
                "uint",
                long.class,
                "long",
                FieldElement.class,
                "FIELD");
        List<String> parameters = new ArrayList<>();
        for (RecordComponent component : record.getRecordComponents()) {
            Class<?> type = component.getType();
            String name = Arguments.snakeCase(component.getName());
            if (kinds.containsKey(type) || type.isEnum()) {
                parameters.add(kinds.getOrDefault(type, "uint") + " " + name);
            } else if (type == IntegerWords.class) {
                parameters.addAll(List.of("span " + name, "uint " + name + "_words"));
            } else if (type == List.class) {
                // The sample has one of each.
                parameters.add(Map.of("vectors", "span", "shifts", "long", "values", "FIELD")
                                .get(name) + " " + name + "0");
            } else if (Arguments.Struct.class.isAssignableFrom(type)) {
                String struct = Arguments.snakeCase(type.getSimpleName());
                assertEquals(members(struct, source), parameters(type, source), struct);
                parameters.add(struct + " " + name);
            } else {
                parameters.addAll(parameters(type, source));
            }
        }
        return parameters;
    }

    private static List<String> members(String struct, String source) {
        return Stream.of(find("typedef struct \\{([^}]*)\\} " + struct + ";", source)
                        .strip()
                        .split(";\\s*"))
                .map(line -> line.split("[, ]+"))
                .flatMap(words -> Stream.of(words).skip(1).map(name -> words[0] + " " + name))
                .toList();
    }

    private static String find(String pattern, String source) {
        return Pattern.compile(pattern)
                .matcher(source)
                .results()
                .findFirst()
                .orElseThrow(() -> new AssertionError(pattern))
                .group(1);
    }
}

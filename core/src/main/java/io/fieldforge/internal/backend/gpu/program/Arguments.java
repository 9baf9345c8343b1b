package io.fieldforge.internal.backend.gpu.program;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.compiler.target.bytecode.RecordReader;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.LaunchQueue;
import io.fieldforge.internal.driver.Span;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * Turns a {@link Launch} into the values that a driver takes.
 *
 * <table>
 * <caption>How each type of component is passed</caption>
 * <tr><td>{@link Span}<td>{@code SPAN(type, name)}
 * <tr><td>{@link Buffer}<td>a {@code GLOBAL} pointer
 * <tr><td>{@link LaunchQueue.Local}<td>a {@code LOCAL} pointer
 * <tr><td>int, boolean, enum<td>{@code uint}
 * <tr><td>long<td>{@code ulong} or {@code slong}
 * <tr><td>{@link FieldElement}<td>{@code FIELD}
 * <tr><td>{@link Struct}<td>the struct of that name, whose members are all {@code uint}
 * <tr><td>another record, or a list<td>its parts, one after another
 * </table>
 */
public final class Arguments {
    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            return new Shape(snakeCase(type.getSimpleName()), RecordReader.of(type));
        }
    };

    /** A record that goes by value. Its components are ints, booleans, enums and other such records. */
    public interface Struct {}

    private record Shape(String name, RecordReader reader) {}

    private Arguments() {}

    public static String kernelName(Class<?> launch) {
        return SHAPES.get(launch).name;
    }

    public static List<Object> of(Launch<?> launch) {
        List<Object> values = new ArrayList<>();
        addParts(values, launch);
        return values;
    }

    /** The members of a struct, with those of the structs in it. */
    public static int[] words(Struct struct) {
        List<Object> members = new ArrayList<>();
        addMembers(members, struct);
        int[] words = new int[members.size()];
        for (int i = 0; i < words.length; i++) {
            words[i] = (Integer) members.get(i);
        }
        return words;
    }

    static String snakeCase(String name) {
        return name.replaceAll("(?<=.)([A-Z])", "_$1").toLowerCase(Locale.ROOT);
    }

    private static void addParts(List<Object> values, Object record) {
        for (Object component : SHAPES.get(record.getClass()).reader.components(record)) {
            add(values, component);
        }
    }

    private static void add(List<Object> values, Object argument) {
        switch (argument) {
            case Span span -> Collections.addAll(values, span.buffer(), span.offset());
            case Buffer _, LaunchQueue.Local _, Integer _, Long _ -> values.add(argument);
            case Boolean flag -> values.add(flag ? 1 : 0);
            case Enum<?> constant -> values.add(constant.ordinal());
            case FieldElement element -> values.add(element.toBytes(Encoding.MONTGOMERY));
            case Struct struct ->
                values.add(MemorySegment.ofArray(words(struct)).toArray(JAVA_BYTE));
            case List<?> parts -> parts.forEach(part -> add(values, part));
            default -> addParts(values, argument);
        }
    }

    private static void addMembers(List<Object> members, Struct struct) {
        for (Object component : SHAPES.get(struct.getClass()).reader.components(struct)) {
            if (component instanceof Struct nested) {
                addMembers(members, nested);
            } else {
                add(members, component);
            }
        }
    }
}

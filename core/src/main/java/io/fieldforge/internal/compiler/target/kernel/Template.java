package io.fieldforge.internal.compiler.target.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The files in {@code kernels/}. A word such as FIELD, alone or before an underscore, stands for a name; a word such
 * as $modulus stands for generated text.
 */
public final class Template {
    private static final Map<String, String> FILES = new ConcurrentHashMap<>();
    private static final Pattern HOLE = Pattern.compile("\\$(\\w+)");
    private static final Pattern WORD = Pattern.compile("(?<![$\\w])[A-Za-z_]\\w*");
    private static final Pattern PLACEHOLDER = Pattern.compile("FIELD|BASE|POINT|SCALAR|GROUP|ELEMENT|SCALE");
    private static final Pattern PRINTED_VARIABLE = Pattern.compile("t\\d+|c[2-7]");
    private static final List<String> PUBLIC_FILES = List.of(
            "dialect_cuda",
            "dialect_opencl",
            "words",
            "field_prime",
            "field_looped",
            "field_inverse",
            "field_quadratic",
            "field_binomial",
            "field_common",
            "ec",
            "ec_multiply",
            "standalone_fft",
            "standalone_msm");

    private Template() {}

    public static String read(String name) {
        return FILES.computeIfAbsent(name, _ -> {
            try (InputStream file = Template.class.getResourceAsStream("/io/fieldforge/kernels/" + name + ".cl")) {
                return new String(Objects.requireNonNull(file, name).readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** The named files, one after another, with their $holes filled. */
    public static String render(Map<String, ?> values, String... names) {
        String text = Stream.of(names).map(Template::read).collect(Collectors.joining("\n"));
        return HOLE.matcher(text)
                .replaceAll(
                        hole -> Matcher.quoteReplacement(Objects.requireNonNull(values.get(hole.group(1)), hole.group())
                                .toString()));
    }

    /** Replaces placeholders by names in one pass, so that a name is never taken for a placeholder. */
    public static String fill(String text, Map<String, String> names) {
        return Pattern.compile("\\b(" + String.join("|", names.keySet()) + ")(?=_|\\b)")
                .matcher(text)
                .replaceAll(placeholder -> {
                    String name = Objects.requireNonNull(names.get(placeholder.group()));
                    return text.startsWith("_", placeholder.end()) ? name : typeName(name);
                });
    }

    /** The identifiers that the files build on {@code placeholder}, once it is {@code name}. */
    public static Set<String> symbols(String name, String placeholder, String... files) {
        return Stream.concat(Stream.of(placeholder), Stream.of(files).flatMap(Template::words))
                .filter(word -> word.equals(placeholder) || word.startsWith(placeholder + "_"))
                .map(word -> name + word.substring(placeholder.length()))
                .flatMap(symbol -> Stream.of(symbol, symbol.equals(name) ? typeName(name) : symbol))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether this identifier is a macro, a type or a function that generated code has or needs. */
    public static boolean isReserved(String name) {
        return !PLACEHOLDER.matcher(name).matches() && Reserved.GLOBAL.contains(name);
    }

    /**
     * What generated code calls the type of this name. A variable there would hide a type of the same name, so such a type has
     * another until the generated code ends.
     */
    public static String typeName(String name) {
        boolean hidden = !PLACEHOLDER.matcher(name).matches()
                && (PRINTED_VARIABLE.matcher(name).matches() || Reserved.WORDS.contains(name));
        return hidden ? name + "_element" : name;
    }

    private static Stream<String> words(String file) {
        return WORD.matcher(read(file).replaceAll("//.*", "")).results().map(MatchResult::group);
    }

    private static final class Reserved {
        static final Set<String> WORDS =
                PUBLIC_FILES.stream().flatMap(Template::words).collect(Collectors.toSet());

        /** A word in capitals, one that is called or defined, one of CUDA's own, and the name that a typedef gives. */
        private static final Pattern GLOBAL_WORD = Pattern.compile(
                "(?<![$\\w])([A-Z][A-Z_]+\\b|\\w+(?:(?=\\()|##)|(?:block|thread|grid)[A-Z]\\w+|cuda_shared|atomic\\w+)|#define (\\w+)|typedef [\\w ]+ (\\w+);");

        static final Set<String> GLOBAL = PUBLIC_FILES.stream()
                .flatMap(file ->
                        GLOBAL_WORD.matcher(read(file).replaceAll("//.*", "")).results())
                .flatMap(found -> Stream.of(found.group(1), found.group(2), found.group(3)))
                .filter(Objects::nonNull)
                // Macros make some functions for each size of word.
                .flatMap(word -> word.endsWith("##")
                        ? Stream.of("32", "64").map(bits -> word.replace("##", bits))
                        : Stream.of(word))
                .collect(Collectors.toSet());
    }
}

package io.fieldforge.internal.compiler.target.kernel;

import io.fieldforge.InvalidInputException;
import io.fieldforge.codegen.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Adapts a caller's source where a macro cannot, because a word of the dialect means two things by its place. Lines stay
 * where they are, so that compile errors still name them.
 *
 * <p>In OpenCL, LOCAL marks both a group's shared variable and a pointer to one. CUDA has {@code __shared__} for the first and
 * nothing for the second, so there LOCAL is empty, and each one that declares a variable becomes LOCAL_VARIABLE.
 *
 * <p>DEVICE makes a function static and inline already, and CUDA refuses either word twice, so they are dropped beside it.
 */
public final class AppendedSource {
    /** A comment, a string, a character, a continued line, a word, or one other character but a blank. */
    private static final Pattern TOKEN = Pattern.compile(
            "//.*+|/\\*(?s:.*?)\\*/|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+'|\\\\\\r?\\n|\\w++|[\\S\\n]");

    private static final Set<String> IMPLIED_BY_DEVICE = Set.of("static", "inline", "__inline__", "__forceinline__");
    private static final String END_OF_DIRECTIVE = "\n";

    private final String fileName;
    private final String source;
    private final List<Token> tokens = new ArrayList<>();
    private final SortedMap<Integer, String> replacements = new TreeMap<>();

    /** LOCAL, and the macros that stand for it. */
    private final Set<String> localWords = new HashSet<>(Set.of("LOCAL"));

    private record Token(String text, int start) {}

    private AppendedSource(String fileName, String source) {
        this.fileName = fileName;
        this.source = source;
        boolean inDirective = false;
        for (Matcher token = TOKEN.matcher(source); token.find(); ) {
            String text = token.group();
            boolean blank = text.startsWith("//")
                    || text.startsWith("/*")
                    || (text.endsWith("\n") && !(inDirective && text.equals(END_OF_DIRECTIVE)));
            if (!blank) {
                tokens.add(new Token(text, token.start()));
                inDirective = text.equals("#") || (inDirective && !text.equals(END_OF_DIRECTIVE));
            }
        }
    }

    /**
     * The source as the target needs it.
     *
     * @throws InvalidInputException if a LOCAL has no counterpart in CUDA
     */
    public static String adapt(String fileName, String source, Target target) {
        AppendedSource text = new AppendedSource(fileName, source);
        int depth = 0;
        for (int i = 0; i < text.tokens.size(); i++) {
            String word = text.at(i);
            depth = word.equals("(")
                    ? depth + 1
                    : word.equals(")") ? Math.max(0, depth - 1) : word.equals("{") ? 0 : depth;
            if (word.equals("DEVICE")) {
                text.dropImpliedWords(i);
            } else if (target == Target.CUDA
                    && depth == 0
                    && text.localWords.contains(word)
                    && !text.at(i - 1).matches("define|undef|ifn?def|defined")) {
                text.adaptLocal(i);
            }
        }
        return text.replaced();
    }

    private void dropImpliedWords(int device) {
        for (int step : new int[] {-1, 1}) {
            for (int i = device + step; IMPLIED_BY_DEVICE.contains(at(i)); i += step) {
                replacements.put(i, "");
            }
        }
    }

    private void adaptLocal(int local) {

        if (at(local - 2).equals("define")
                && (at(local + 1).equals(END_OF_DIRECTIVE) || at(local + 2).equals(END_OF_DIRECTIVE))) {
            // After "#define SHARED LOCAL" or "#define CELL LOCAL uint", each use of the macro decides.
            localWords.add(at(local - 1));
            return;
        }
        Set<Boolean> arePointers = declarators(local);
        if (!arePointers.contains(false)) {
            return;
        }
        if (arePointers.contains(true) || at(local - 1).equals("typedef")) {
            throw new InvalidInputException(
                    ("%s:%s: CUDA has no counterpart of this LOCAL; declare each shared variable by itself,"
                                    + " with LOCAL_VARIABLE, and keep LOCAL for pointers")
                            .formatted(
                                    fileName,
                                    source.substring(0, tokens.get(local).start + 1)
                                            .lines()
                                            .count()));
        }
        replacements.put(local, at(local).equals("LOCAL") ? "LOCAL_VARIABLE" : "LOCAL_VARIABLE " + at(local));
    }

    /** For each name that the declaration has, whether it is a pointer. */
    private Set<Boolean> declarators(int local) {
        Set<Boolean> arePointers = new HashSet<>();
        boolean pointer = false;
        boolean pastName = false;
        int depth = 0;
        for (int i = local + 1; depth > 0 ? i < tokens.size() : !at(i).matches("[;{\n]?"); i++) {
            String word = at(i);
            if (depth == 0 && word.equals(",")) {
                arePointers.add(pointer);
                pointer = false;
                pastName = false;
            }
            pointer |= !pastName && word.equals("*") && (depth == 0 || at(i - 1).equals("("));
            pastName |= word.matches("[=\\[]");
            depth += word.matches("[(\\[]") ? 1 : word.matches("[)\\]]") ? -1 : 0;
        }
        arePointers.add(pointer);
        return arePointers;
    }

    private String at(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index).text : "";
    }

    private String replaced() {
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (Map.Entry<Integer, String> replacement : replacements.entrySet()) {
            Token token = tokens.get(replacement.getKey());
            text.append(source, done, token.start).append(replacement.getValue());
            done = token.start + token.text.length();
        }
        return text.append(source, done, source.length()).toString();
    }
}

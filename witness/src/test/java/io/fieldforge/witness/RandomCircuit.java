package io.fieldforge.witness;

import java.math.BigInteger;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The source of a circuit that mixes every operator with every kind of control flow, in functions and in its template. It always ends. */
final class RandomCircuit {
    private static final String[] OPERATORS = "+ + - - * * / << >> & & | ^ == != < <= > >= && || \\ %".split(" ", -1);
    private static final int FUNCTIONS = 5;

    private final Random random;
    private int callable;
    private boolean inFunction;
    private int names;

    private RandomCircuit(long seed) {
        random = new Random(seed);
    }

    static String source(long seed) {
        return new RandomCircuit(seed).circuit();
    }

    private String circuit() {
        StringBuilder text = new StringBuilder();
        for (inFunction = true; callable < FUNCTIONS; callable++) {
            text.append("function f%s(x, y, t) { var z = %s; %s return x + z * t[1]; }\n"
                    .formatted(callable, random.nextInt(5), block(3, 3)));
        }
        inFunction = false;
        text.append("""
                template Part(n) {
                    signal input in[3]; signal output out[7];
                    var t[4] = [in[2], 1, 7, in[0]]; var x = in[0]; var y = in[1]; var z = n;
                """);
        for (int part = 0; part < 4; part++) {
            text.append("if (n == %s) { %s }\n".formatted(part, block(4, 3)));
        }
        return text + """
                    out[4] <-- x; out[5] <-- y; out[6] <-- z;
                    for (var i = 0; i < 4; i++) { out[i] <-- t[i]; }
                }
                template Main() {
                    signal input in[3]; signal output out[4][7];
                    component parts[4];
                    for (var i = 0; i < 4; i++) {
                        parts[i] = Part(i);
                        for (var j = 0; j < 3; j++) { parts[i].in[j] <== in[(i + j) % 3]; }
                        for (var j = 0; j < 7; j++) { out[i][j] <== parts[i].out[j]; }
                    }
                }
                component main = Main();
                """;
    }

    private String block(int statements, int depth) {
        return Stream.generate(() -> statement(depth))
                .limit(1 + random.nextInt(statements))
                .collect(Collectors.joining("\n"));
    }

    private String statement(int depth) {
        String own = "c" + names++;
        return switch (random.nextInt(depth == 0 ? 8 : 17)) {
            case 0, 1, 2 -> variable() + " = " + expression(2) + ";";
            case 3 -> "t[" + random.nextInt(4) + "] = " + expression(2) + ";";
            case 4 -> random.nextInt(3) > 0 ? "z++;" : element() + " = " + expression(1) + ";";
            case 5 ->
                callable == 0
                        ? "z++;"
                        : "%s = f%s(%s, %s, t);"
                                .formatted(variable(), random.nextInt(callable), expression(1), expression(1));
            case 6 -> inFunction ? "if (" + condition() + ") { return " + expression(1) + "; }" : "x += y;";
            case 7 -> random.nextBoolean() ? "log(" + variable() + ");" : "assert(" + variable() + " != 6 || x == y);";
            case 8, 9, 10 -> "if (" + condition() + ") { " + block(2, depth - 1) + " }";
            case 11, 12 ->
                "if (%s) { %s } else { %s }".formatted(condition(), block(2, depth - 1), block(2, depth - 1));
            case 13, 14 ->
                "for (var %1$s = 0; %1$s < 3; %1$s++) { z += t[%1$s]; %2$s }".formatted(own, block(2, depth - 1));
            case 15 ->
                "var %1$s = %2$s & 15; while (%1$s > 0) { %1$s = %1$s \\ 3; %3$s }"
                        .formatted(own, variable(), block(2, depth - 1));
            default ->
                "var %1$s = %2$s & 3; while (%1$s == 0) { %1$s++; %3$s }"
                        .formatted(own, variable(), block(2, depth - 1));
        };
    }

    private String condition() {
        return random.nextBoolean() ? expression(1) + " > " + variable() : "(" + variable() + " & 1) == 0";
    }

    private String expression(int depth) {
        if (depth == 0) {
            return switch (random.nextInt(8)) {
                case 0 -> String.valueOf(random.nextInt(4));
                case 1 -> BigInteger.ONE.shiftLeft(random.nextInt(200)).toString();
                case 2 -> element();
                default -> variable();
            };
        }
        String operator = OPERATORS[random.nextInt(OPERATORS.length)];
        String left = random.nextInt(8) == 0
                ? "(" + "-~!".charAt(random.nextInt(3)) + variable() + ")"
                : expression(depth - 1);
        // The compiler itself stops at a constant divisor of zero, or a constant shift that is too long.
        String right = switch (operator) {
            case "/", "\\", "%" -> "(" + expression(depth - 1) + " | 2)";
            case "<<", ">>" -> "(" + expression(depth - 1) + " & 127)";
            default -> expression(depth - 1);
        };
        return "(" + left + " " + operator + " " + right + ")";
    }

    private String element() {
        return "t[" + variable() + (random.nextBoolean() ? " & 3]" : " % 4]");
    }

    private String variable() {
        return String.valueOf("xyz".charAt(random.nextInt(3)));
    }
}

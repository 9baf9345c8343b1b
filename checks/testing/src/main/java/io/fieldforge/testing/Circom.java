package io.fieldforge.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** circom's compilers and circomlib, from the npm packages beside the program circom2. */
public final class Circom {
    private Circom() {}

    /** Makes c.r1cs, c.sym and c_js/c.wasm in the folder with the compiler of that package, and returns the last. */
    public static Path compile(Path folder, String compiler, String source, String prime) throws IOException {
        Path program = installed(compiler).resolve("cli.js");
        boolean newest = compiler.equals("circom2");
        Files.writeString(folder.resolve("c.circom"), "pragma circom " + (newest ? "2.2.0" : "2.0.0") + ";\n" + source);
        List<String> command =
                new ArrayList<>(List.of("node", program.toString(), "c.circom", "--r1cs", "--wasm", "--sym"));
        if (newest) {
            command.addAll(List.of("-l", ".", "-p", prime));
        }
        Machine.succeed(new ProcessBuilder(command).directory(folder.toFile()));
        return folder.resolve("c_js/c.wasm");
    }

    /** Copies circomlib's circuits to lib, since the compiler reads only below its folder. */
    public static void copyLibrary(Path folder) throws IOException {
        Path library = installed("circomlib").resolve("circuits");
        try (Stream<Path> files = Files.walk(library)) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve("lib").resolve(library.relativize(file)));
            }
        }
    }

    private static Path installed(String name) {
        Machine.require(Machine.hasProgram("circom2"), "circom2");
        Path folder = Objects.requireNonNull(
                        Machine.program("circom2").orElseThrow().getParent())
                .resolveSibling(name);
        Machine.require(Files.isDirectory(folder), "the npm package " + name);
        return folder;
    }
}

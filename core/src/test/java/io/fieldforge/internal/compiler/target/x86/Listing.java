package io.fieldforge.internal.compiler.target.x86;

import io.fieldforge.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What objdump reads in machine code. */
final class Listing {
    private Listing() {}

    /** Each instruction by its address, in Intel's syntax. An address that counts from RIP is worked out. */
    static NavigableMap<Long, String> of(byte[] code) throws IOException {
        Machine.require(Machine.hasProgram("objdump"), "objdump");
        Path file = Files.write(Files.createTempFile("fieldforge-test", ".bin"), code);
        NavigableMap<Long, String> instructions = new TreeMap<>();
        try {
            Machine.succeed(new ProcessBuilder(
                            "objdump",
                            "-D",
                            "-b",
                            "binary",
                            "-m",
                            "i386:x86-64",
                            "-M",
                            "intel",
                            "--no-show-raw-insn",
                            file.toString()))
                    .lines()
                    .filter(line -> line.contains(":\t"))
                    .map(line -> line.split(":\t", -1))
                    .forEach(parts -> instructions.put(
                            Long.parseLong(parts[0].strip(), 16),
                            parts[1].replaceAll("\\w+ PTR ", "")
                                    .replaceAll("\\[rip[^]]*](.*?) *# (\\w+)", "[$2]$1")
                                    .replaceAll(" +", " ")
                                    .strip()));
        } finally {
            Files.delete(file);
        }
        return instructions;
    }
}

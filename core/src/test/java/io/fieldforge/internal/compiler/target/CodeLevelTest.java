package io.fieldforge.internal.compiler.target;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.internal.compiler.target.x86.Processor;
import io.fieldforge.spi.Watch;
import io.fieldforge.spi.Workers;
import io.fieldforge.testing.Machine;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CodeLevelTest {
    private static final int SET_MEMORY_DENY_WRITE_EXECUTE = 65;
    private static final String NO_SUCH_POLICY = "this kernel cannot refuse\n";

    @ParameterizedTest
    @MethodSource("levels")
    void aSettingForcesItsLevelOrSaysWhyNot(InstructionSet level) {
        ProcessBuilder jvm = Machine.java(CodeLevelTest.class);
        jvm.command().add(1, "-D" + CodeLevel.PROPERTY + "=" + level.setting());
        String output = Machine.run(jvm).output();
        if (level.problem().isEmpty()) {
            assertTrue(output.startsWith(level.setting()) && output.endsWith("asks for it: 328350 328350\n"), output);
        } else {
            assumeTrue(System.getProperty(CodeLevel.PROPERTY) == null);
            assertTrue(output.contains("asks for " + level.setting() + ", but "), output);
        }
    }

    @Test
    void withoutNativeAccessArithmeticIsBytecodeAndTheJvmIsQuiet() {
        assumeTrue(Processor.machineCodeProblem().isEmpty());
        ProcessBuilder jvm = Machine.java(CodeLevelTest.class);
        jvm.command().removeIf(word -> word.startsWith("--enable-native-access"));
        assertEquals(
                "bytecode, because machine code needs --enable-native-access: 328350 328350\n", Machine.succeed(jvm));
    }

    /** The JVM's own code cache is made whole at the start, since the policy would refuse it too. */
    @Test
    void whereExecutableMemoryIsRefusedArithmeticIsBytecode() {
        assumeTrue(Processor.machineCodeProblem().isEmpty());
        ProcessBuilder jvm = Machine.java(CodeLevelTest.class, "refuse");
        jvm.command()
                .addAll(
                        1,
                        List.of(
                                "-XX:InitialCodeCacheSize=64m",
                                "-XX:ReservedCodeCacheSize=64m",
                                "-XX:-SegmentedCodeCache"));
        String output = Machine.succeed(jvm);
        assumeTrue(!output.equals(NO_SUCH_POLICY), "needs Linux 6.3");
        assertEquals("bytecode, because the system refuses executable memory: 328350 328350\n", output);
    }

    @Test
    void anEngineKeepsToItsThreads() {
        for (int threads : new int[] {1, 3}) {
            try (Engine engine = Engine.builder().device("cpu").threads(threads).open();
                    Scope scope = engine.scope()) {
                Set<List<Object>> askers = ConcurrentHashMap.newKeySet();
                ScopedValue.where(Watch.CURRENT, () -> {
                            askers.add(List.of(Thread.currentThread(), Workers.threads()));
                            return false;
                        })
                        .run(() -> scope.random(Bn254.FR, 1 << 17, 1));
                assertTrue(
                        askers.size() <= threads
                                && askers.stream()
                                        .allMatch(asker -> asker.getLast().equals(threads)),
                        askers::toString);
                assertFalse(askers.isEmpty());
            }
        }
        assertThrows(InvalidInputException.class, () -> Engine.builder().threads(0));
    }

    public static void main(String[] arguments) throws Throwable {
        if (arguments.length > 0 && !refuseNewExecutableMemory()) {
            System.out.print(NO_SUCH_POLICY);
            return;
        }
        try (Engine engine = Engine.open("cpu");
                Scope scope = engine.scope()) {
            System.out.println(Device.hostArithmetic() + ": "
                    + Stream.of(Bn254.FR, SmallFields.BABY_BEAR)
                            .map(field ->
                                    scope.vector(field, LongStream.range(0, 100).toArray()))
                            .map(vector ->
                                    vector.innerProduct(vector).toBigInteger().toString())
                            .collect(Collectors.joining(" ")));
        }
    }

    private static boolean refuseNewExecutableMemory() throws Throwable {
        Linker linker = Linker.nativeLinker();
        MethodHandle prctl = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("prctl"),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
        return (int) prctl.invokeExact(SET_MEMORY_DENY_WRITE_EXECUTE, 1L, 0L, 0L, 0L) == 0;
    }

    static Stream<InstructionSet> levels() {
        return Stream.concat(Stream.of(InstructionSet.NONE), Processors.levels().stream());
    }
}

package io.fieldforge.benchmarks.survey;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.cli.Main;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.kzg.Setup;
import io.fieldforge.spi.EngineServices;
import io.fieldforge.testing.Machine;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.StringEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** A public operation or a command that has no row fails here. An operation has one if a lambda of the survey calls it. */
class SurveyTest {
    private static final List<Class<?>> CALLERS = List.of(
            VectorCalls.class,
            MoveCalls.class,
            IntegerCalls.class,
            PolynomialCalls.class,
            PointCalls.class,
            HashCalls.class,
            HostCalls.class,
            KzgCalls.class);

    /** These set something up once, manage memory, or return what they hold. None works on data of a size that a caller chooses. */
    private static final String NO_OPERATIONS = String.join(
            "|",
            "(Catalogue|Device|EngineBuilder|Monitor|Grid|KernelModule|Kernel|VectorHolder|Interpreter|PrimeField|QuadraticField|BinomialField)\\..*",
            ".*\\.(close|equals|hashCode|toString|values|valueOf|field|curve|length|shape|scope|engine|engines|name|setup|pairing|degree)",
            ".*\\.(finish|coefficients|points|isZero|isOne|isInfinity|isCompressed|order)\\(\\)",
            "(DeviceVector|Bases|Matrix|MerkleTree)\\.(slice|share|in|withScope|moveTo)|Scope\\.(tidy|tidyAll|launch)|Engine\\.(open|builder|device|memory.*|takePeakMemory|prepare.*|compile|load|profile)",
            "Curve\\.(of|baseField|scalarField|a|b|infinity|byteLength|compressedEncoding)|Field\\.(byteLength|zero|one)|Domain\\.(logSize|shift)|Pairing\\.(g1|g2|scalarField)|HashToCurve\\.of|Prepared\\.point",
            "Expression\\.(parse|parameter|constant|x|add|sub|mul|neg|pow|rotate|names|interpret)|Polynomial\\.(zero|constant)|Multilinear\\.of|DeviceGroup\\.(of|map)",
            "SumOfProducts\\.(of|with|over|innerProduct|hadamardProduct|bitCheck|productCheck|plus|minus|tables)|SumcheckProof\\.(rounds|finalValues)|SumcheckProver\\.remainingVariables",
            "Poseidon2\\.(of|withRoundConstants|parameters|roundConstants|width)|Merkle\\.(of|withCapHeight|isDigest)|SparseMatrix\\.(rows|columns)|DeviceBuffer\\.byteSize|IntegerVector\\.bits",
            "EthereumKzg\\.(mainnet|of|warmUp)|Setup\\.(mainnet|unchecked|g[12]Count|g2Power)|Fk20\\.proofCount|(CellsAndProofs|ProofAndY)\\.get.*|IndexVector\\.share");

    /** The first two time and check others, a whole proof is a witness and then a proof, and the server has {@code ServerLoad}. */
    private static final Set<String> NO_ROW =
            Set.of("bench", "selftest", "groth16 fullprove", "plonk fullprove", "serve");

    @Test
    void everyPublicOperationHasARow() throws Exception {
        Set<Method> called = new HashSet<>();
        for (Class<?> caller : CALLERS) {
            for (MethodModel method : model(caller).methods()) {
                boolean isLambda = method.methodName().stringValue().startsWith("lambda$");
                for (CodeElement step : method.code().orElseThrow()) {
                    if (step instanceof InvokeInstruction call && isLambda) {
                        resolve(
                                        call.owner().asInternalName(),
                                        call.name().stringValue(),
                                        call.type().stringValue())
                                .ifPresent(called::add);
                    } else if (step instanceof InvokeDynamicInstruction site
                            && site.bootstrapArgs().size() == 3
                            && site.bootstrapArgs().get(1) instanceof DirectMethodHandleDesc target) {
                        String owner = target.owner().descriptorString();
                        resolve(owner.substring(1, owner.length() - 1), target.methodName(), target.lookupDescriptor())
                                .ifPresent(called::add);
                    }
                }
            }
        }
        List<Method> operations = Stream.concat(
                        Stream.of("algebra", "compute", "poly", "hash")
                                .flatMap(name -> publicClasses(Engine.class, name)),
                        publicClasses(Setup.class, "kzg"))
                .filter(type -> !type.isRecord())
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> Modifier.isPublic(method.getModifiers()) && !method.isSynthetic())
                .toList();
        assertTrue(operations.size() > 300, "only " + operations.size() + " operations were found");
        assertEquals(
                List.of(),
                operations.stream()
                        .filter(method -> !called.contains(method))
                        .map(method -> method.getDeclaringClass().getSimpleName() + "." + method.getName()
                                + (method.getParameterCount() == 0 ? "()" : ""))
                        .filter(name -> !name.matches(NO_OPERATIONS)
                                && !name.replace("()", "").matches(NO_OPERATIONS))
                        .sorted()
                        .toList());
    }

    @Test
    void everyCommandHasARow() throws Exception {
        Set<String> texts = new HashSet<>();
        model(CommandCalls.class).constantPool().forEach(entry -> {
            if (entry instanceof StringEntry text) {
                texts.add(text.stringValue());
            }
        });
        List<String> commands = publicOrNot(Main.class, "cli")
                .filter(type -> type.isAnnotationPresent(CommandLine.Command.class) && !type.equals(Main.class))
                .flatMap(type ->
                        leaves(type.getAnnotation(CommandLine.Command.class).name(), type))
                .toList();
        Set<String> whole = commands.stream()
                .filter(name -> commands.stream().noneMatch(other -> other.endsWith(" " + name)))
                .collect(Collectors.toSet());
        assertTrue(whole.contains("zkey export verificationkey"), "" + whole);
        // A command of both proof systems is named by its second word.
        assertEquals(
                List.of(),
                whole.stream()
                        .filter(name -> !NO_ROW.contains(name)
                                && !texts.contains(name.replaceFirst("^(groth16|plonk)(?= (prove|verify))", "\1")))
                        .filter(name -> texts.stream()
                                .noneMatch(text -> text.equals(name)
                                        || text.startsWith(name + " ")
                                        || text.startsWith(name + "\1")))
                        .sorted()
                        .toList());
    }

    @Test
    void aRowWhoseResultChangesIsNotVerified() {
        try (Engine engine = Engine.open("cpu");
                Scope scope = engine.scope()) {
            FieldVector values = scope.vector(Bn254.FR, 1, 2, 3);
            assertTrue(Timing.of(scope, new Row("", Cost.NONE, () -> {}, values::neg), Duration.ZERO)
                    .isSteady());
            assertEquals(
                    false,
                    Timing.of(scope, new Row("", Cost.NONE, () -> {}, () -> values.addInPlace(values)), Duration.ZERO)
                            .isSteady());
        }
    }

    @Test
    void aColdRowCompilesAgainWhatAnEarlierOneDid() throws Exception {
        List<String> devices =
                Machine.devices().stream().filter(name -> !name.equals("cpu")).toList();
        assumeFalse(devices.isEmpty(), "the CPU has no kernels");
        for (String device : devices) {
            try (EmptyCache cache = new EmptyCache();
                    Engine engine = cache.open(device);
                    Scope scope = engine.scope()) {
                FieldVector values = scope.vector(SmallFields.KOALA_BEAR, 1, 2, 3);
                Path folder = EngineServices.of(engine).cache().file(List.of()).getParent();
                assertEquals(SmallFields.KOALA_BEAR.element(6), values.sum());
                cache.startAnew(engine);
                assertEquals(0, folder.toFile().list().length);
                assertEquals(SmallFields.KOALA_BEAR.element(6), values.sum());
                assertTrue(folder.toFile().list().length > 0);
            }
        }
    }

    private static Stream<String> leaves(String path, Class<?> type) {
        List<String> below = Stream.concat(
                        Stream.of(type.getAnnotation(CommandLine.Command.class).subcommands())
                                .flatMap(child -> leaves(
                                        path + " "
                                                + child.getAnnotation(CommandLine.Command.class)
                                                        .name(),
                                        child)),
                        CommandLine.getCommandMethods(type, null).stream()
                                .map(method -> path + " "
                                        + method.getAnnotation(CommandLine.Command.class)
                                                .name()))
                .toList();
        return below.isEmpty() ? Stream.of(path) : below.stream();
    }

    private static ClassModel model(Class<?> type) throws IOException {
        try (InputStream bytes = type.getResourceAsStream(type.getSimpleName() + ".class")) {
            return ClassFile.of().parse(bytes.readAllBytes());
        }
    }

    private static Optional<Method> resolve(String owner, String name, String descriptor)
            throws ClassNotFoundException {
        if (!owner.startsWith("io/fieldforge/")) {
            return Optional.empty();
        }
        Class<?>[] parameters = MethodType.fromMethodDescriptorString(descriptor, SurveyTest.class.getClassLoader())
                .parameterArray();
        return Stream.of(Class.forName(owner.replace('/', '.')).getMethods())
                .filter(method ->
                        method.getName().equals(name) && Arrays.equals(method.getParameterTypes(), parameters))
                .findFirst();
    }

    private static Stream<Class<?>> publicClasses(Class<?> neighbour, String name) {
        return publicOrNot(neighbour, name).filter(type -> Modifier.isPublic(type.getModifiers()));
    }

    private static Stream<Class<?>> publicOrNot(Class<?> neighbour, String name) {
        try {
            Path origin = Path.of(neighbour
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            Path root = Files.isDirectory(origin)
                    ? origin
                    : FileSystems.newFileSystem(origin).getPath("/");
            List<Class<?>> classes = new ArrayList<>();
            try (Stream<Path> files = Files.list(root.resolve("io/fieldforge/" + name))) {
                for (Path file : files.toList()) {
                    String simple = file.getFileName().toString();
                    if (simple.endsWith(".class") && !simple.matches(".*(Test|package-info).*")) {
                        classes.add(Class.forName(
                                "io.fieldforge." + name + "." + simple.replace(".class", ""),
                                false,
                                neighbour.getClassLoader()));
                    }
                }
            }
            return classes.stream();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}

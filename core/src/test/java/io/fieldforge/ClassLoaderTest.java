package io.fieldforge;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Domain;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.testing.Machine;
import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A server that redeploys an application must get its memory back. */
class ClassLoaderTest {
    /** It runs in a class loader of its own, on several threads and with machine code. */
    public static final class Application implements Runnable {
        @Override
        public void run() {
            try (Engine engine = Engine.open("cpu");
                    Scope scope = engine.scope()) {
                FieldVector values = scope.random(Bn254.FR, 1 << 15, 1).ntt(Domain.of(Bn254.FR, 1 << 15));
                scope.multiples(Bn254.G1.generator(), values.slice(0, 64)).msm(values.slice(0, 64));
            }
        }
    }

    /** The JDK's caches of method handles hold any loader softly, so this takes a JVM that clears soft references at once. */
    @Test
    void aLoaderIsFreedOnceItsEnginesAreClosed() {
        ProcessBuilder java = Machine.java(ClassLoaderTest.class);
        java.command().add(1, "-XX:SoftRefLRUPolicyMSPerMB=0");
        Machine.succeed(java);
    }

    public static void main(String[] arguments) throws Exception {
        WeakReference<ClassLoader> loader = runInOwnLoader();
        for (int tries = 0; tries < 100 && !loader.refersTo(null); tries++) {
            System.gc();
            Thread.sleep(50);
        }
        assertTrue(loader.refersTo(null));
    }

    private static WeakReference<ClassLoader> runInOwnLoader() throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            ((Runnable) loader.loadClass(Application.class.getName())
                            .getConstructor()
                            .newInstance())
                    .run();
            return new WeakReference<>(loader);
        }
    }
}

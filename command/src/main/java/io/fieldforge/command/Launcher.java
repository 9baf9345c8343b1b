package io.fieldforge.command;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** This process's side of start-jvm.sh, if that started it. */
final class Launcher {
    /** The script turns this into 1, and the 1 of a JVM that would not start into 3. */
    private static final int CHECK_FAILED = 101;

    private static final Duration WATCH_INTERVAL = Duration.ofMillis(200);
    private static final long PROCESS = Long.getLong("fieldforge.launcher", 0);

    private Launcher() {}

    static void connect() {
        if (PROCESS == 0) {
            return;
        }
        Thread.ofPlatform().daemon().start(Launcher::endWithLauncher);
        String script = System.getenv().getOrDefault("FIELDFORGE_LAUNCHER", "");
        // A JVM that finds its start-up cache damaged goes on without sharing any classes.
        boolean hasStartCache = Boolean.getBoolean("fieldforge.startCache")
                && System.getProperty("java.vm.info").contains("sharing");
        if (!script.isEmpty() && !hasStartCache) {
            askForStartCache(script);
        }
    }

    static void exit(int status) {
        System.exit(PROCESS != 0 && status == RootCommand.CHECK_FAILED ? CHECK_FAILED : status);
    }

    private static void askForStartCache(String script) {
        ProcessBuilder maker = new ProcessBuilder("nice", "-n", "19", script)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        maker.environment().put("FIELDFORGE_LAUNCHER", "make-start-cache");
        try {
            maker.start();
        } catch (IOException _) {
            // Later starts are only slower.
        }
    }

    /** The script cannot pass SIGKILL on, so this ends the work once the script is gone. */
    private static void endWithLauncher() {
        do {
            LockSupport.parkNanos(WATCH_INTERVAL.toNanos());
        } while (ProcessHandle.current().parent().stream().allMatch(parent -> parent.pid() == PROCESS));
        System.exit(RootCommand.FAILED);
    }
}

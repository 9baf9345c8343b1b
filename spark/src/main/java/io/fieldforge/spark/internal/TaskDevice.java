package io.fieldforge.spark.internal;

import io.fieldforge.compute.Engine;
import io.fieldforge.compute.EngineBuilder;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import org.jspecify.annotations.Nullable;

/** An executor's engine, and what it keeps there between tasks. Both last as long as the executor. */
public final class TaskDevice {
    private static final Map<String, TaskDevice> OPEN = new ConcurrentHashMap<>();

    private final Engine engine;

    /** The one that was used longest ago comes first. */
    private final Map<Object, Resident> residents = new LinkedHashMap<>(16, 0.75f, true);

    private static final class Resident {
        final long bytes;
        int users;

        @Nullable
        AutoCloseable value;

        Resident(long bytes) {
            this.bytes = bytes;
        }
    }

    TaskDevice(Engine engine) {
        this.engine = engine;
    }

    /** The GPU that Spark gave this task. Or else the CPU, where each task keeps as many threads busy as it has cores. */
    @SuppressWarnings("deprecation") // Spark has its successor only from 4.3 on.
    public static TaskDevice current() {
        TaskContext task = TaskContext.get();
        ResourceInformation gpus = task.resourcesJMap().get("gpu");
        String device =
                gpus == null || gpus.addresses().length == 0 ? Settings.device() : "cuda:" + gpus.addresses()[0];
        return OPEN.computeIfAbsent(device + " " + task.cpus(), _ -> {
            EngineBuilder builder = Engine.builder().device(device).threads(task.cpus());
            Settings.memoryBudget().ifPresent(builder::memoryBudget);
            return new TaskDevice(builder.open());
        });
    }

    public Engine engine() {
        return engine;
    }

    /** Works with a thing of about that many bytes, which is loaded only if no earlier task has left it here. */
    public <T extends AutoCloseable, R> R withResident(Object key, long bytes, Supplier<T> load, Function<T, R> work) {
        return withResident(key, bytes, Math.min(Settings.residentBytes(), engine.memoryBudget() / 2), load, work);
    }

    @SuppressWarnings("unchecked") // A key always goes with one type.
    <T extends AutoCloseable, R> R withResident(
            Object key, long bytes, long budget, Supplier<T> load, Function<T, R> work) {
        Resident resident = acquire(key, bytes, budget);
        try {
            T value;
            synchronized (resident) {
                if (resident.value == null) {
                    resident.value = load.get();
                }
                value = (T) resident.value;
            }
            return work.apply(value);
        } finally {
            synchronized (residents) {
                resident.users--;
            }
        }
    }

    /** Makes room by closing what no task is using. */
    private Resident acquire(Object key, long bytes, long budget) {
        synchronized (residents) {
            boolean isNew = !residents.containsKey(key);
            Resident wanted = residents.computeIfAbsent(key, _ -> new Resident(bytes));
            wanted.users++;
            long excess = isNew
                    ? residents.values().stream().mapToLong(each -> each.bytes).sum() - budget
                    : 0;
            for (Iterator<Resident> oldest = residents.values().iterator(); excess > 0 && oldest.hasNext(); ) {
                Resident each = oldest.next();
                if (each.users == 0) {
                    oldest.remove();
                    excess -= each.bytes;
                    close(each.value);
                }
            }
            return wanted;
        }
    }

    private static void close(@Nullable AutoCloseable value) {
        try {
            if (value != null) {
                value.close();
            }
        } catch (Exception e) {
            throw new IllegalStateException("could not free " + value, e);
        }
    }
}

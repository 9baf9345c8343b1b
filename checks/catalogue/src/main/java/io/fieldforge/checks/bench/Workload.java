package io.fieldforge.checks.bench;

import java.util.function.Predicate;
import java.util.function.Supplier;

/** What is timed, and how its result is verified afterwards. The result is closed after each run, if it can be. */
record Workload<T>(Supplier<T> run, Predicate<T> isRight) {}

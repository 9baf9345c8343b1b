/** The workings of the jobs, on the driver and on the executors. None of it is API. */
@NullMarked
package io.fieldforge.spark.internal;

import org.jspecify.annotations.NullMarked;

/** Runs blobs, MSMs, NTTs and proofs on Apache Spark, from Datasets to Datasets. */
@NullMarked
package io.fieldforge.spark;

import org.jspecify.annotations.NullMarked;

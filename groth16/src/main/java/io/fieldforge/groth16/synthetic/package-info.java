/** A circuit and key from known secrets, for tests and benchmarks. */
@NullMarked
package io.fieldforge.groth16.synthetic;

import org.jspecify.annotations.NullMarked;

/** A circuit and a ceremony of any size, for tests and benchmarks. It is no part of the public API. */
@NullMarked
package io.fieldforge.circom.synthetic;

import org.jspecify.annotations.NullMarked;

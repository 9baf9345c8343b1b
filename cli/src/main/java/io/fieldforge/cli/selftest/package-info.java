/** The checks of {@code fieldforge selftest}: the library's public API against the BigInteger reference. */
@NullMarked
package io.fieldforge.cli.selftest;

import org.jspecify.annotations.NullMarked;

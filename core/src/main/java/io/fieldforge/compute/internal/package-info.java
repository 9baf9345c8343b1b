/** The back end's primitives, for the packages of this module that are built on vectors. */
@NullMarked
package io.fieldforge.compute.internal;

import org.jspecify.annotations.NullMarked;

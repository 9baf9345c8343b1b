/** What both provers do around a proof. It is no part of the public API. */
@NullMarked
package io.fieldforge.circom.proving;

import org.jspecify.annotations.NullMarked;

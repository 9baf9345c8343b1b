/** What stands behind engines, scopes and vectors: who owns which memory, the checks of operands, transfers, and the pieces of a large job. */
@NullMarked
package io.fieldforge.internal.compute;

import org.jspecify.annotations.NullMarked;

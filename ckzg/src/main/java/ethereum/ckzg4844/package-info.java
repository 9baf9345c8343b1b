/** The names of c-kzg's Java binding, on Fieldforge. */
@NullMarked
package ethereum.ckzg4844;

import org.jspecify.annotations.NullMarked;

/** What the command needs to warm up its start-up cache. It is no part of the public API. */
@NullMarked
package io.fieldforge.witness.rehearsal;

import org.jspecify.annotations.NullMarked;

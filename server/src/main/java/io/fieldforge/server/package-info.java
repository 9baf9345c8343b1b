/** The server behind {@code fieldforge serve}. */
@NullMarked
package io.fieldforge.server;

import org.jspecify.annotations.NullMarked;

/** What tests need from the machine that they run on. */
@NullMarked
package io.fieldforge.testing;

import org.jspecify.annotations.NullMarked;

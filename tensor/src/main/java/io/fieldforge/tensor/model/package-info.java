/** Neural networks whose inference is proved. Start with {@link io.fieldforge.tensor.model.Layer}. */
@NullMarked
package io.fieldforge.tensor.model;

import org.jspecify.annotations.NullMarked;

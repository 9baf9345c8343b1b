/** CUDA, through the driver API and NVRTC. */
@NullMarked
package io.fieldforge.internal.driver.cuda;

import org.jspecify.annotations.NullMarked;

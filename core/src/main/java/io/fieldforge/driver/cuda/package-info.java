/** CUDA, through the driver API and NVRTC. */
@NullMarked
package io.fieldforge.driver.cuda;

import org.jspecify.annotations.NullMarked;

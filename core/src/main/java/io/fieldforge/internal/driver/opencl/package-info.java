/** OpenCL 1.2, through the system's ICD loader. */
@NullMarked
package io.fieldforge.internal.driver.opencl;

import org.jspecify.annotations.NullMarked;

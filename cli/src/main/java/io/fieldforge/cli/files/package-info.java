/** Reads and writes users' files. Every refusal names the file, the line and the cause. */
@NullMarked
package io.fieldforge.cli.files;

import org.jspecify.annotations.NullMarked;

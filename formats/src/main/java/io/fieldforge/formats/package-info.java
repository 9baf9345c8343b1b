/** Users' files, read as people save them. Each refusal names the file, and the line where there is one. */
@NullMarked
package io.fieldforge.formats;

import org.jspecify.annotations.NullMarked;

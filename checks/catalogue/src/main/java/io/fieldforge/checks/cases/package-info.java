/** Cases that hold the library against an independent reference. Each is written once, for selftest and for the hot stage. */
@NullMarked
package io.fieldforge.checks.cases;

import org.jspecify.annotations.NullMarked;

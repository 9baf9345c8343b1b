/** The container of iden3's binary files, which both circom's provers and KZG's setups read. It is no part of the public API. */
@NullMarked
package io.fieldforge.spi.sections;

import org.jspecify.annotations.NullMarked;

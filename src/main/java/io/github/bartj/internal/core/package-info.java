/** Finds, unpacks and loads the native core. */
@NullMarked
package io.github.bartj.internal.core;

import org.jspecify.annotations.NullMarked;

/** Settings that every layer shares. Nothing in or below this package is API. */
@NullMarked
package io.github.bartj.internal;

import org.jspecify.annotations.NullMarked;

/** The Java half of the Python package. */
@NullMarked
package io.github.bartj.interop.python;

import org.jspecify.annotations.NullMarked;

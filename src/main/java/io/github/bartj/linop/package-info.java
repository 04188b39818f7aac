/** Linear operators: MRI encodings and the algebra that builds new ones. */
@NullMarked
package io.github.bartj.linop;

import org.jspecify.annotations.NullMarked;

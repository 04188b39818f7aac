/** What the engine asks of a kernel provider, and the choice of provider. */
@NullMarked
package io.github.bartj.internal.kernel;

import org.jspecify.annotations.NullMarked;

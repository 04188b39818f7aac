/** What k-space tells of its own sampling and brightness. */
@NullMarked
package io.github.bartj.mri.sampling;

import org.jspecify.annotations.NullMarked;

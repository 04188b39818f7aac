/** What a job's native memory is, will be and may be. */
@NullMarked
package io.github.bartj.memory;

import org.jspecify.annotations.NullMarked;

/** Devices other than the host: their memory, streams and transforms. */
@NullMarked
package io.github.bartj.internal.device;

import org.jspecify.annotations.NullMarked;

/** What the readers of arrays and of scans share. */
@NullMarked
package io.github.bartj.internal.files;

import org.jspecify.annotations.NullMarked;

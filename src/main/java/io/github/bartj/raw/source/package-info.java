/** What a reader hands to a route: the samples, and what the file says of them. */
@NullMarked
package io.github.bartj.raw.source;

import org.jspecify.annotations.NullMarked;

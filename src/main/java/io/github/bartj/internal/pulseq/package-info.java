/** Reads Pulseq sequences, and works out where their samples lie. Units are seconds and metres. */
@NullMarked
package io.github.bartj.internal.pulseq;

import org.jspecify.annotations.NullMarked;

/** Benchmarks of the public API against the bart executable. */
package io.github.bartj.jmh;

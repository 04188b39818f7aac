package io.github.bartj.internal.memory;

/** Marks the library's own implementations of an interface that users implement too. */
public interface Rehearsable {}

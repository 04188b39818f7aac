package io.github.bartj.quant;

import io.github.bartj.array.Complex;
import java.util.function.ToDoubleFunction;

/** A real number that follows from a voxel's parameters. */
record Quantity(String name, String unit, ToDoubleFunction<Complex[]> rule) {}

/**
 * Quantitative imaging: {@linkplain io.github.bartj.quant.SignalModel signal models}, and the fits
 * and dictionaries that turn images into {@linkplain io.github.bartj.quant.ParameterMaps maps} of
 * their parameters. Times are in seconds.
 */
@NullMarked
package io.github.bartj.quant;

import org.jspecify.annotations.NullMarked;

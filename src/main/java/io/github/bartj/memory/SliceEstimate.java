package io.github.bartj.memory;

/**
 * An estimate as a fixed cost plus a cost per slice, on the host.
 *
 * @param whole the estimate for all slices, whose peak is {@code fixedBytes + slices *
 *     bytesPerSlice}
 * @param slices how many there are
 * @param fixedBytes what does not grow with them
 * @param bytesPerSlice the mean of what each slice after the first adds
 */
public record SliceEstimate(MemoryTrace whole, long slices, long fixedBytes, long bytesPerSlice) {}

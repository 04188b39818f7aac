package io.github.bartj.internal.embedded;

import io.github.bartj.internal.memory.View;
import java.util.List;
import java.util.Optional;

/**
 * How a command ended.
 *
 * @param status the exit status that the executable would give
 * @param cancelled whether it stopped because its caller was interrupted
 * @param peakBytes the most that BART's heap held
 * @param outputs one entry for each output, empty if it was not written; the caller owns them
 */
public record Completion(
    int status, boolean cancelled, long peakBytes, List<Optional<View>> outputs) {}

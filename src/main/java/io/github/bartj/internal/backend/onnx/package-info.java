/** Denoising networks on ONNX Runtime, which may be absent. */
@NullMarked
package io.github.bartj.internal.backend.onnx;

import org.jspecify.annotations.NullMarked;

package io.github.bartj.internal.backend.onnx;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import io.github.bartj.internal.Settings;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;

/** One loaded model. No other class names a type of ONNX Runtime. */
final class Session implements AutoCloseable {
  private static final String NEEDED =
      "a denoiser has one input and one output, both float32 of 1 x 2 x rows x columns, with the"
          + " real and the imaginary part as channels";

  /** Failures come as exceptions, and the library prints nothing. */
  private static final OrtLoggingLevel QUIET = OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL;

  private final Path file;
  private final OrtSession session;

  Session(Path file) throws IOException {
    this.file = file;
    try (var in = Files.newInputStream(file)) {
      if (Files.isDirectory(file) || in.read() < 0) {
        throw new IOException(file + ": is empty or a folder, and not an ONNX model");
      }
    }
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      options.setIntraOpNumThreads(Settings.THREADS.get());
      options.setSessionLogLevel(QUIET);
      // Spinning would take the processors from the solver's threads.
      options.addConfigEntry("session.intra_op.allow_spinning", "0");
      session = environment().createSession(file.toAbsolutePath().toString(), options);
    } catch (OrtException e) {
      throw new IOException(file + ": is not an ONNX model that can be run: " + reason(e), e);
    }
  }

  static OrtEnvironment environment() {
    return OrtEnvironment.getEnvironment(QUIET);
  }

  long[] imageSizes() throws IOException {
    try {
      long[] in = sizes(session.getInputInfo(), "input");
      var _ = sizes(session.getOutputInfo(), "output");
      if (in.length == 0) {
        throw new IOException(file + ": the network's input has no declared shape; " + NEEDED);
      }
      return Arrays.copyOfRange(in, 2, in.length);
    } catch (OrtException e) {
      throw new IOException(file + ": " + reason(e), e);
    }
  }

  FloatBuffer run(FloatBuffer channels, long[] image) {
    long[] shape = LongStream.concat(LongStream.of(1, 2), Arrays.stream(image)).toArray();
    try (OnnxTensor in = OnnxTensor.createTensor(environment(), channels, shape);
        OrtSession.Result result =
            session.run(Map.of(session.getInputNames().iterator().next(), in))) {
      OnnxTensor out = (OnnxTensor) result.get(0);
      long[] made = out.getInfo().getShape();
      if (!Arrays.equals(made, shape)) {
        throw new IllegalArgumentException(
            file
                + ": the network turns "
                + Network.describe(shape)
                + " into "
                + Network.describe(made)
                + ", but a denoiser keeps the shape");
      }
      return out.getFloatBuffer();
    } catch (OrtException e) {
      throw new IllegalArgumentException(
          file + ": the network fails on an image of " + Network.describe(image) + ": " + reason(e),
          e);
    }
  }

  @Override
  public void close() {
    try {
      session.close();
    } catch (OrtException e) {
      throw new IllegalStateException(file + ": " + reason(e), e);
    }
  }

  /** They are empty if the file declares none. */
  private long[] sizes(Map<String, NodeInfo> nodes, String role) throws IOException {
    if (nodes.size() != 1) {
      throw new IOException(
          file + ": the network has the " + role + "s " + nodes.keySet() + "; " + NEEDED);
    }
    if (!(nodes.values().iterator().next().getInfo() instanceof TensorInfo tensor)) {
      throw new IOException(file + ": the network's " + role + " is no tensor; " + NEEDED);
    }
    long[] sizes = tensor.getShape();
    boolean fits =
        sizes.length == 0
            || ((sizes.length == 4 || sizes.length == 5)
                && sizes[0] <= 1
                && (sizes[1] == 2 || sizes[1] < 0));
    if (!fits || tensor.type != OnnxJavaType.FLOAT) {
      String type = tensor.type.name().toLowerCase(Locale.ROOT);
      throw new IOException(
          file
              + ": the network's "
              + role
              + " is "
              + type
              + " of "
              + Network.describe(sizes)
              + "; "
              + NEEDED);
    }
    return sizes;
  }

  private static String reason(OrtException e) {
    return String.valueOf(e.getMessage())
        .replaceFirst("^Error code - \\w+ - message: ", "")
        .replaceAll("\\s+", " ")
        .strip();
  }
}

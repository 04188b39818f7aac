package io.github.bartj.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bartj.internal.backend.Accuracy;
import io.github.bartj.internal.embedded.Invocation;
import io.github.bartj.internal.memory.View;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A command for a worker.
 *
 * @param file holds the inputs, and afterwards the outputs
 * @param inputs the sizes of each input
 */
record Request(
    List<String> words,
    int threads,
    Path file,
    List<long[]> inputs,
    int outputs,
    Accuracy accuracy,
    boolean accuracyPerCall) {
  /** Takes the NUFFT policy of the calling thread. */
  static Request of(Invocation invocation, int threads, Path file) {
    return new Request(
        invocation.words(),
        threads,
        file,
        invocation.inputs().stream().map(View::sizes).toList(),
        invocation.outputs(),
        Accuracy.forReconstruction(),
        Accuracy.PER_CALL.isBound());
  }

  void write(DataOutputStream out) throws IOException {
    out.writeInt(words.size());
    for (String word : words) {
      Wire.writeBytes(out, word.getBytes(UTF_8));
    }
    out.writeInt(threads);
    out.writeUTF(file.toString());
    Wire.writeSizes(out, inputs);
    out.writeInt(outputs);
    out.writeDouble(accuracy.tolerance());
    out.writeDouble(accuracy.oversampling());
    out.writeInt(accuracy.width());
    out.writeBoolean(accuracyPerCall);
    out.flush();
  }

  static Request read(DataInputStream in) throws IOException {
    List<String> words = new ArrayList<>();
    for (int count = in.readInt(); count > 0; count--) {
      words.add(new String(Wire.readBytes(in), UTF_8));
    }
    return new Request(
        words,
        in.readInt(),
        Path.of(in.readUTF()),
        Wire.readSizes(in),
        in.readInt(),
        new Accuracy(in.readDouble(), in.readDouble(), in.readInt()),
        in.readBoolean());
  }
}

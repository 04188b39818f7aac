package io.github.bartj.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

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
record Request(List<String> words, int threads, Path file, List<long[]> inputs, int outputs) {
  void write(DataOutputStream out) throws IOException {
    out.writeInt(words.size());
    for (String word : words) {
      Wire.writeBytes(out, word.getBytes(UTF_8));
    }
    out.writeInt(threads);
    out.writeUTF(file.toString());
    Wire.writeSizes(out, inputs);
    out.writeInt(outputs);
    out.flush();
  }

  static Request read(DataInputStream in) throws IOException {
    List<String> words = new ArrayList<>();
    for (int count = in.readInt(); count > 0; count--) {
      words.add(new String(Wire.readBytes(in), UTF_8));
    }
    return new Request(
        words, in.readInt(), Path.of(in.readUTF()), Wire.readSizes(in), in.readInt());
  }
}

package io.github.bartj.raw.reader;

import io.github.bartj.internal.files.InputFile;
import io.github.bartj.internal.memory.View;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Reads a few coils of single readouts, against which a header's claims are tested. */
final class Probe {
  private static final int MOST_COILS = 4;

  private final InputFile input;
  private ByteBuffer buffer = ByteBuffer.allocate(0);

  Probe(InputFile input) {
    this.input = input;
  }

  /** Each coil's real and imaginary parts in turn, with a backward readout reversed. */
  float[][] samples(Readout readout) throws IOException {
    int count = readout.samples();
    if (buffer.capacity() < count * View.ELEMENT) {
      buffer = ByteBuffer.allocate(count * View.ELEMENT).order(ByteOrder.LITTLE_ENDIAN);
    }
    float[][] coils = new float[Math.min(readout.coils(), MOST_COILS)][2 * count];
    for (int i = 0; i < coils.length; i++) {
      long coil = (long) i * readout.coils() / coils.length;
      buffer.clear().limit(count * readout.numbers().bytes());
      input.fill(buffer, readout.at() + coil * readout.coilStride());
      if (!readout.numbers().isNative()) {
        Decoding.inPlace(input.path(), readout, buffer);
      }
      buffer.rewind().asFloatBuffer().get(coils[i]);
      if (readout.reversed()) {
        reverse(coils[i]);
      }
    }
    return coils;
  }

  /** The energy at each sample of readouts that have one length. */
  Profile along(List<Readout> readouts) throws IOException {
    double[] energy = new double[readouts.getFirst().samples()];
    for (Readout readout : readouts) {
      for (float[] coil : samples(readout)) {
        for (int i = 0; i < coil.length; i++) {
          energy[i / 2] += (double) coil[i] * coil[i];
        }
      }
    }
    return new Profile(energy);
  }

  /** The most energy of a readout at each value of a counter, from the first value on. */
  Profile between(List<Readout> readouts, int counter, int first, int last) throws IOException {
    double[] energy = new double[last - first + 1];
    for (Readout readout : readouts) {
      int at = readout.counters()[counter] - first;
      energy[at] = Math.max(energy[at], energy(samples(readout)));
    }
    return new Profile(energy);
  }

  private static void reverse(float[] samples) {
    float[] stored = samples.clone();
    for (int at = 0; at < samples.length; at += 2) {
      samples[at] = stored[samples.length - 2 - at];
      samples[at + 1] = stored[samples.length - 1 - at];
    }
  }

  static double energy(float[][] coils) {
    double sum = 0;
    for (float[] coil : coils) {
      for (float value : coil) {
        sum += (double) value * value;
      }
    }
    return sum;
  }
}

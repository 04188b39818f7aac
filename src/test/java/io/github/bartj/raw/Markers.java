package io.github.bartj.raw;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a NIfTI-1 file by its specification, without the library. */
final class Markers {
  private Markers() {}

  /** Returns where the brightest voxel lies: to the patient's left, back and head. */
  static double[] brightest(Path nifti) throws IOException {
    ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(nifti)).order(LITTLE_ENDIAN);
    FloatBuffer voxels = file.position((int) file.getFloat(108)).asFloatBuffer();
    int best = 0;
    for (int i = 0; i < voxels.limit(); i++) {
      best = voxels.get(i) > voxels.get(best) ? i : best;
    }
    int width = file.getShort(42);
    int height = file.getShort(44);
    int[] index = {best % width, best / width % height, best / width / height, 1};
    double[] position = new double[3];
    for (int i = 0; i < 12; i++) {
      position[i / 4] += (i < 8 ? -1 : 1) * file.getFloat(280 + 4 * i) * index[i % 4];
    }
    return position;
  }
}

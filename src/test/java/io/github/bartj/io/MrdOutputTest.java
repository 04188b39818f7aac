package io.github.bartj.io;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.raw.Scan;
import io.github.bartj.testing.ImageReaders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MrdOutputTest {
  private static final Shape PLANE = Shape.of(5, 3);

  /** Reads each image with the ISMRMRD library, and compares it with h5py's and with NumPy's. */
  private static final String READ =
      """
      import ctypes as c, h5py, numpy as np, sys, xml.etree.ElementTree as xml
      name, truth = sys.argv[1], np.load(sys.argv[2]).ravel(order="F")
      with h5py.File(name) as file:
          heads, data = file["dataset/image_0/header"][()], file["dataset/image_0/data"][()]
      assert data.tobytes() == (truth if data.dtype.names else truth.real.copy()).tobytes()
      class Image(c.Structure):
          _pack_ = 2
          _fields_ = [("head", c.c_ubyte * 198), ("text", c.c_char_p), ("data", c.c_void_p)]
      mrd, handle = c.CDLL(sys.argv[3]), c.create_string_buffer(64)
      assert mrd.ismrmrd_init_dataset(handle, name.encode(), b"dataset") == 0
      assert mrd.ismrmrd_open_dataset(handle, False) == 0
      for i in range(mrd.ismrmrd_get_number_of_images(handle, b"image_0")):
          image, head = Image(), heads[i]
          assert mrd.ismrmrd_read_image(handle, b"image_0", i, c.byref(image)) == 0
          assert bytes(image.head) == head.tobytes()
          assert c.string_at(image.data, mrd.ismrmrd_size_of_image_data(c.byref(image))) == data[i].tobytes()
          meta = {m[0].text: m[1].text for m in xml.fromstring(image.text[:head["attribute_string_len"]])}
          print(head["slice"], head["contrast"], head["image_type"], *head["field_of_view"],
                *head["position"], meta["EchoTime"], meta["SeriesDescription"])
      """;

  @TempDir Path folder;

  @Test
  void theIsmrmrdLibraryAndH5pyReadIt() throws IOException {
    ImageHeader header =
        ImageHeader.of(DicomTest.turned(0, 5))
            .with(new ScanParameters(20, List.of(2.5, 7.0), 0, 0, 4))
            .with(Label.DESCRIPTION, "Tête <&> 脳");
    ComplexArray complex = ComplexArray.random(PLANE.with(Axis.ECHO, 2).with(Axis.SLICE, 2), 1);
    for (ComplexArray image : List.of(complex, ArrayMath.abs(complex))) {
      header.write(folder.resolve("a.mrd"), image);
      ArrayFiles.write(folder.resolve("a.npy"), image);
      String same = (image.equals(complex) ? 5 : 3) + " 7.5 6.75 4.0 -28.5 14.5 ";
      assertThat(
              ImageReaders.python(
                  READ, folder.resolve("a.mrd"), folder.resolve("a.npy"), ImageReaders.ismrmrd()))
          .containsExactly(
              "0 0 " + same + "140.0 2.5 Tête <&> 脳",
              "0 1 " + same + "140.0 7 Tête <&> 脳",
              "1 0 " + same + "145.0 2.5 Tête <&> 脳",
              "1 1 " + same + "145.0 7 Tête <&> 脳");
    }
  }

  static Stream<Shape> shapes() {
    return Stream.of(
        PLANE,
        Shape.of(5, 3, 4, 2),
        PLANE.with(Axis.SLICE, 3),
        PLANE.with(Axis.TIME, 1100),
        PLANE.with(Axis.SLICE, 3).with(Axis.ECHO, 2).with(Axis.TIME, 2));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void itIsReadBackWithItsAxesAndGeometry(Shape shape) throws IOException {
    Path file = folder.resolve("a.h5");
    Geometry place = DicomTest.turned(40, -3);
    ComplexArray image = ComplexArray.random(shape, 2);
    ArrayFiles.write(file, image, place);
    assertThat(Scan.recognises(file)).isFalse();
    assertThat(ArrayFiles.read(file).shape()).isEqualTo(shape);
    assertThat(ArrayFiles.read(file).toFloatArray()).isEqualTo(image.toFloatArray());
    Geometry read = ArrayFiles.find(file, "").geometry().orElseThrow();
    assertThat(read.position(4, 2, 2).plus(-1, place.position(4, 2, 2)).length()).isLessThan(1e-3);
    ArrayFiles.write(file, image);
    assertThat(ArrayFiles.find(file, "").geometry()).isEmpty();
    assertThat(ArrayFiles.read(file).shape()).isEqualTo(shape);
  }
}

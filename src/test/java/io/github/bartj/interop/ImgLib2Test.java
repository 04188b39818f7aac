package io.github.bartj.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.List;
import net.imglib2.Cursor;
import net.imglib2.img.Img;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.type.numeric.complex.ComplexFloatType;
import net.imglib2.view.Views;
import org.junit.jupiter.api.Test;

class ImgLib2Test {
  @Test
  void showsEachElementOfAnyViewAtItsIndices() {
    try (ComplexArray array = ComplexArray.random(Shape.of(5, 4, 1, 3, 2), 1)) {
      for (ComplexArray part :
          List.of(
              array,
              array.flip(Axis.READ).range(Axis.COIL, 1, 3),
              array.transpose(Axis.READ, Axis.COIL).range(Axis.of(1), 1, 4, 2),
              array.slice(Axis.READ, 2),
              array.reshape(Shape.of(120)))) {
        Img<ComplexFloatType> image = ImgLib2.view(part);
        assertThat(Shape.of(image.dimensionsAsLongArray())).isEqualTo(part.shape());
        for (Cursor<ComplexFloatType> pixels = image.localizingCursor(); pixels.hasNext(); ) {
          ComplexFloatType pixel = pixels.next();
          assertThat(new Complex(pixel.getRealFloat(), pixel.getImaginaryFloat()))
              .isEqualTo(part.get(pixels.positionAsLongArray()));
        }
        try (ComplexArray back = ImgLib2.copyOf(image.copy())) {
          assertThat(back.toFloatArray()).isEqualTo(part.toFloatArray());
        }
      }
    }
  }

  @Test
  void sharesTheMemoryUntilTheArrayIsClosed() {
    Img<ComplexFloatType> image;
    try (ComplexArray array = ComplexArray.zeros(3, 4, 2)) {
      image = ImgLib2.view(array);
      image.getAt(2, 1, 1).set(5, -6);
      assertThat(array.get(2, 1, 1)).isEqualTo(new Complex(5, -6));
      array.set(new Complex(7, 0), 0, 3);
      assertThat(image.getAt(0, 3, 0).getRealFloat()).isEqualTo(7);
    }
    assertThatIllegalStateException().isThrownBy(() -> image.firstElement().getRealFloat());
  }

  @Test
  void copiesARealImageWhoseOriginIsElsewhere() {
    var image = Views.translate(ArrayImgs.unsignedBytes(new byte[] {1, 2, 3, -1}, 2, 2), -5, 9);
    try (ComplexArray array = ImgLib2.copyOf(image)) {
      assertThat(array.toFloatArray()).containsExactly(1, 0, 2, 0, 3, 0, 255, 0);
    }
  }
}

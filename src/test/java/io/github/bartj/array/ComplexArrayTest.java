package io.github.bartj.array;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.internal.memory.LiveBytes;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ComplexArrayTest {
  @Test
  void viewsShareTheirElements() {
    ComplexArray array = ComplexArray.ofReal(Shape.of(3, 2), 0, 1, 2, 3, 4, 5);
    ComplexArray view = array.transpose(Axis.READ, Axis.COIL).flip(Axis.COIL).slice(Axis.PHASE1, 1);
    assertThat(view.toFloatArray()).containsExactly(5, 0, 4, 0, 3, 0);
    view.fill(7, 8).close();
    assertThat(array.get(2, 1)).isEqualTo(new Complex(7, 8));
    assertThat(array.get(2, 0)).isEqualTo(new Complex(2, 0));
  }

  @Test
  void bytesCountElementsWhateverTheStrides() {
    assertThat(ComplexArray.zeros(4, 4, 4).centre(Shape.of(2, 2, 2)).nbytes()).isEqualTo(64);
    assertThat(ComplexArray.zeros(1).broadcast(Shape.of(10, 10)).nbytes()).isEqualTo(800);
  }

  @Test
  void useAfterCloseThrowsExceptThroughASharedOwner() {
    ComplexArray array = ComplexArray.ones(Shape.of(8, 8));
    ComplexArray view = array.slice(Axis.READ, 1);
    MemorySegment segment = array.segment();
    try (ComplexArray shared = array.share()) {
      array.close();
      assertThatIllegalStateException().isThrownBy(() -> view.get(0));
      assertThatIllegalStateException().isThrownBy(() -> ArrayMath.norm(array));
      assertThatIllegalStateException().isThrownBy(() -> segment.get(JAVA_FLOAT, 0));
      assertThat(ArrayMath.norm(shared)).isEqualTo(8);
    }
  }

  @Test
  void closingFromAnotherThreadEndsInAnException() {
    ComplexArray array = ComplexArray.zeros(2048, 2048);
    CompletableFuture<Void> user =
        CompletableFuture.runAsync(
            () -> {
              while (true) {
                array.fill(1, 2);
              }
            });
    while (array.get(0).real() == 0) {
      Thread.onSpinWait();
    }
    array.close();
    assertThatThrownBy(user::join).hasCauseInstanceOf(IllegalStateException.class);
  }

  @Test
  void forgottenArraysAreCollected() {
    long before = LiveBytes.now();
    for (int i = 0; i < 200; i++) {
      ComplexArray.allocate(Shape.of(8 << 20));
    }
    assertThat(LiveBytes.now() - before).isLessThan(200L * (64 << 20) / 2);
  }

  @Test
  void badShapesAndIndicesAreRefused() {
    assertThatThrownBy(() -> Shape.of(4, 0)).hasMessageContaining("axis 1");
    assertThatThrownBy(() -> Shape.of(1L << 40, 1L << 40)).hasMessageContaining("2^56");
    assertThatThrownBy(() -> ComplexArray.zeros(4, 4).get(1, 4)).hasMessageContaining("axis 1");
    assertThatThrownBy(() -> ComplexArray.zeros(1).broadcast(Shape.of(9)).fill(1, 0))
        .hasMessageContaining("broadcast");
    assertThatThrownBy(() -> ComplexArray.allocate(Shape.of(1L << 50)))
        .hasMessageContaining("memory limit");
  }
}

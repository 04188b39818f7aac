package io.github.bartj.internal.device;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.internal.memory.Residence;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StreamsTest {
  private static final int STREAMS = 8;

  /** The piece of work that a stream queued at one time on its own clock. */
  private record Use(int stream, int time, boolean writes) {}

  /** For each stream, how far each other stream has certainly got before its next work starts. */
  private final int[][] clocks = new int[STREAMS][STREAMS];

  private int waits;

  private final Streams streams =
      new Streams(
          (later, earlier) -> {
            waits++;
            Arrays.setAll(clocks[later], i -> Math.max(clocks[later][i], clocks[earlier][i]));
          });

  @Test
  void workThatConflictsIsAlwaysOrdered() {
    Random random = new Random(1);
    Residence memory = new Residence(Accelerator.reference());
    List<Use> uses = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      int stream = random.nextInt(STREAMS);
      boolean writes = i == 0 || random.nextInt(5) == 0;
      if (writes) {
        streams.write(stream, memory);
      } else {
        streams.read(stream, memory);
      }
      assertThat(uses)
          .filteredOn(earlier -> writes || earlier.writes)
          .allMatch(earlier -> clocks[stream][earlier.stream] >= earlier.time);
      uses.add(new Use(stream, ++clocks[stream][stream], writes));
    }
  }

  @Test
  void readersWaitOnceAndNeverForEachOther() {
    Residence maps = new Residence(Accelerator.reference());
    streams.write(0, maps);
    for (int i = 0; i < 100; i++) {
      streams.read(i % STREAMS, maps);
    }
    assertThat(waits).isEqualTo(STREAMS - 1);
  }
}

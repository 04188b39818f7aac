package io.github.bartj.internal.core;

import io.github.bartj.internal.backend.Libraries;
import io.github.bartj.internal.bindings.bartj_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongSupplier;

/** Runs commands in this process, one at a time. */
public final class EmbeddedBart {
  /** What a shell reports for an interrupted command. */
  public static final int STATUS_CANCELLED = 130;

  private static volatile LongSupplier heapRoom = new NoLimit();

  private EmbeddedBart() {}

  /** Runs a command and passes its text to the sink, on this thread, as it appears. */
  public static Completion run(Invocation invocation, Channel.Sink sink) {
    prepare();
    try (Job job =
        new Job(CommandCore.of(invocation.words()), invocation, heapRoom.getAsLong(), sink)) {
      return job.complete(BartThread.call(job, STATUS_CANCELLED));
    }
  }

  /** Runs a command whose text and pipes use the process's descriptors. Returns its status. */
  public static int runOnStandardStreams(List<String> words) {
    prepare();
    String packed = Invocation.onFiles(words).packedWords();
    CommandCore core = CommandCore.of(words);
    return BartThread.call(
        new BartThread.Task() {
          @Override
          public Integer call() {
            try (Arena arena = Arena.ofConfined()) {
              return core.command(arena.allocateFrom(packed), words.size(), MemorySegment.NULL);
            }
          }

          @Override
          public void whileWaiting() {}

          @Override
          public void cancel() {}
        },
        STATUS_CANCELLED);
  }

  /** Sets what is asked, before each command, for the most that its heap may hold; 0 is any. */
  public static void limitHeap(LongSupplier bytes) {
    heapRoom = bytes;
  }

  /** The bytes in the running command's heap. */
  public static long heapBytes() {
    Core.load();
    return bartj_h.bartj_command_bytes();
  }

  private static void prepare() {
    Libraries.configure();
  }

  // A class, because the first lambda costs a one-shot command several milliseconds.
  private static final class NoLimit implements LongSupplier {
    @Override
    public long getAsLong() {
      return 0;
    }
  }
}

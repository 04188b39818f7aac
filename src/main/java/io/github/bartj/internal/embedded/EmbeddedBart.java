package io.github.bartj.internal.embedded;

import io.github.bartj.internal.backend.CommandCore;
import io.github.bartj.internal.backend.Libraries;
import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.core.Core;
import io.github.bartj.internal.device.GpuCommands;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Limit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Runs commands in this process, one at a time. */
public final class EmbeddedBart {
  /** What a shell reports for an interrupted command. */
  public static final int STATUS_CANCELLED = 130;

  private static final int STATUS_BUS_ERROR = 135;
  private static final int STATUS_INVALID_ADDRESS = 139;

  private static final CoreFunction FLUSH_OUTPUT = new CoreFunction("bartj_flush_output");

  private static volatile boolean faulted;

  private EmbeddedBart() {}

  /**
   * Whether a command reached an invalid address. It may have written to valid ones before that, so
   * a worker process runs no other.
   */
  public static boolean isMemoryFault(int status) {
    return status == STATUS_INVALID_ADDRESS || status == STATUS_BUS_ERROR;
  }

  /** Whether any command in this process has ended with {@link #isMemoryFault a memory fault}. */
  public static boolean hasFaulted() {
    return faulted;
  }

  private static int call(BartThread.Task task) {
    int status = BartThread.call(task, STATUS_CANCELLED);
    if (isMemoryFault(status)) {
      faulted = true;
    }
    return status;
  }

  /** Runs a command and passes its text to the sink, on this thread, as it appears. */
  public static Completion run(Invocation invocation, Channel.Sink sink) {
    invocation.requireInEarnest();
    prepare();
    try (Job job = new Job(coreFor(invocation.words()), invocation, heapRoom(), sink)) {
      return job.complete(call(job));
    }
  }

  /** Runs a command whose text and pipes use the process's descriptors. Returns its status. */
  public static int runOnStandardStreams(List<String> words) {
    prepare();
    bartj_h.bartj_limit_heap(heapRoom());
    String packed = Invocation.onFiles(words).packedWords();
    CommandCore core = coreFor(words);
    int status =
        call(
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
            });
    return (int) FLUSH_OUTPUT.call(status);
  }

  /** The bytes in the running command's heap. */
  public static long heapBytes() {
    Core.load();
    return bartj_h.bartj_command_bytes();
  }

  /** Loads nothing more for a command line in which no option could be {@code -g}. */
  private static CommandCore coreFor(List<String> words) {
    for (String word : words) {
      if (word.startsWith("-") && word.contains("g")) {
        return GpuCommands.coreFor(words);
      }
    }
    return CommandCore.HOST;
  }

  /** At least 1, because 0 would mean no limit. */
  private static long heapRoom() {
    return Math.max(1, Limit.room(Ledger.HOST));
  }

  private static void prepare() {
    Libraries.configure();
  }
}

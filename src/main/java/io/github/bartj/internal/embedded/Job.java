package io.github.bartj.internal.embedded;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.bartj.internal.backend.CommandCore;
import io.github.bartj.internal.bindings.bartj_array;
import io.github.bartj.internal.bindings.bartj_job;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.HostAllocator;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One command in the form that the core takes. */
final class Job implements BartThread.Task, AutoCloseable {
  private static final int TEXT_BYTES = 4096;
  private static final int NAME_BYTES = 32;
  private static final int MOST_BYTES_PER_CHAR = 3;

  private final CommandCore core;
  private final Invocation invocation;
  private final Channel.Sink sink;
  // Both threads use this memory, and closing a shared arena would stop every thread in the JVM.
  private final long memory;
  private final long memoryBytes;
  private final MemorySegment job;
  private final MemorySegment arrays;
  private final MemorySegment channel;
  private final MemorySegment text;
  private final MemorySegment words;
  private @Nullable Throwable sinkFailure;

  Job(CommandCore core, Invocation invocation, long memoryLimit, Channel.Sink sink) {
    this.core = core;
    this.invocation = invocation;
    this.sink = sink;
    String packed = invocation.packedWords();
    int count = invocation.inputs().size() + invocation.outputs();
    memoryBytes =
        2 * TEXT_BYTES
            + count * (bartj_array.sizeof() + NAME_BYTES)
            + (long) MOST_BYTES_PER_CHAR * packed.length();
    memory = HostAllocator.allocate(memoryBytes);
    if (memory == 0) {
      throw new OutOfMemoryError("no native memory is left for a BART command");
    }
    SegmentAllocator allocator =
        SegmentAllocator.slicingAllocator(Raw.ALL.asSlice(memory, memoryBytes).fill((byte) 0));
    job = bartj_job.allocate(allocator);
    arrays = allocator.allocate(count * bartj_array.sizeof(), Long.BYTES);
    channel = allocator.allocate(JAVA_INT);
    text = allocator.allocate(TEXT_BYTES);
    words = allocator.allocateFrom(packed);
    bartj_job.arrays(job, arrays);
    bartj_job.array_count(job, count);
    bartj_job.memory_limit(job, memoryLimit);
    describeArrays(allocator);
  }

  private void describeArrays(SegmentAllocator allocator) {
    for (int i = 0; i < invocation.inputs().size(); i++) {
      View input = invocation.inputs().get(i);
      MemorySegment array = bartj_array.asSlice(arrays, i);
      bartj_array.name(array, allocator.allocateFrom(Invocation.inputName(i)));
      bartj_array.data(array, MemorySegment.ofAddress(input.address()));
      bartj_array.dims(array, MemorySegment.ofArray(input.sizes()));
      bartj_array.lent(array, invocation.lendInputs() ? 1 : 0);
    }
    for (int i = 0; i < invocation.outputs(); i++) {
      bartj_array.name(output(i), allocator.allocateFrom(Invocation.outputName(i)));
    }
  }

  private MemorySegment output(int index) {
    return bartj_array.asSlice(arrays, (long) invocation.inputs().size() + index);
  }

  @Override
  public Integer call() {
    return core.command(words, invocation.words().size(), job);
  }

  @Override
  public void cancel() {
    core.cancel(job);
  }

  /** Passes on the text so far. A failing sink cancels the command, which must still be awaited. */
  @Override
  public void whileWaiting() {
    for (int length; (length = core.takeText(job, text, TEXT_BYTES, channel)) > 0; ) {
      try {
        if (sinkFailure == null) {
          sink.accept(
              Channel.of(channel.get(JAVA_INT, 0)), text.asSlice(0, length).toArray(JAVA_BYTE));
        }
      } catch (RuntimeException | Error e) {
        sinkFailure = e;
      }
    }
    if (sinkFailure != null) {
      cancel();
    }
  }

  /** Collects what the finished command has left. */
  Completion complete(int status) {
    whileWaiting();
    Ledger.recordPassing(bartj_job.peak_bytes(job), "BART's heap");
    List<Optional<View>> outputs = new ArrayList<>();
    for (int i = 0; i < invocation.outputs(); i++) {
      outputs.add(adopt(core, output(i)));
    }
    if (sinkFailure instanceof RuntimeException e) {
      throw e;
    }
    if (sinkFailure instanceof Error e) {
      throw e;
    }
    boolean cancelled = status != 0 && bartj_job.cancelled(job) != 0;
    return new Completion(status, cancelled, bartj_job.peak_bytes(job), outputs);
  }

  private static Optional<View> adopt(CommandCore core, MemorySegment array) {
    long address = bartj_array.data(array).address();
    if (address == 0) {
      return Optional.empty();
    }
    long[] sizes = bartj_array.dims(array).toArray(JAVA_LONG);
    long bytes = View.packedStrides(sizes)[View.AXES - 1] * sizes[View.AXES - 1];
    Buffer buffer = Buffer.adopt(address, bytes, () -> core.free(address, bytes));
    return Optional.of(View.packed(buffer, sizes));
  }

  @Override
  public void close() {
    HostAllocator.free(memory, memoryBytes);
  }
}

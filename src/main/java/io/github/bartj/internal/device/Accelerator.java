package io.github.bartj.internal.device;

import io.github.bartj.internal.Settings;
import io.github.bartj.internal.backend.Libraries;
import io.github.bartj.internal.bindings.bartj_batch;
import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.kernel.NufftEngine;
import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Limit;
import io.github.bartj.internal.memory.Residence;
import io.github.bartj.internal.memory.View;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;

/**
 * A device behind a native driver: a GPU, or the reference device. Work is queued under this
 * object's lock, on the calling thread's stream.
 */
public final class Accelerator implements DeviceBackend {
  private static final int ALL_STREAMS = Settings.MAX_STREAMS;
  private static final int UNPINNED = -1;

  private final String name;
  private final Driver driver;
  private final Streams streams;
  private final Primitives primitives;
  private final BiFunction<Accelerator, NufftEngine.Problem, NufftEngine> nuffts;
  private final AtomicLong transfers = new AtomicLong();
  private final AtomicLong liveBytes = new AtomicLong();
  private final long totalBytes;
  private int selected;
  private int pinned = UNPINNED;
  private int streamsInUse = 1;

  Accelerator(
      String name,
      MemorySegment table,
      int index,
      BiFunction<Accelerator, NufftEngine.Problem, NufftEngine> nuffts) {
    this.name = name;
    this.nuffts = nuffts;
    driver = new Driver(table, index, name);
    streams = new Streams((later, earlier) -> order(later, earlier));
    primitives = new DevicePrimitives(this, new QueuedPrimitives(this, driver));
    totalBytes = driver.totalBytes();
    Limit.register(this);
  }

  /** The device that computes on the CPU as a GPU would. */
  public static Accelerator reference() {
    Libraries.configure();
    return Reference.DEVICE;
  }

  /** Such as {@code NVIDIA H100}. */
  public String model() {
    return driver.model();
  }

  @Override
  public long totalBytes() {
    return totalBytes;
  }

  @Override
  public long liveBytes() {
    return liveBytes.get();
  }

  /** How many uploads and downloads there were. */
  public long transfers() {
    return transfers.get();
  }

  @Override
  public Buffer allocate(long bytes) {
    return allocate(bytes, Ledger.Kind.ARRAY);
  }

  private Buffer allocate(long bytes, Ledger.Kind kind) {
    Residence residence = new Residence(this);
    if (Ledger.skipsWork()) {
      return Buffer.hollow(bytes, kind, residence);
    }
    Limit.require(bytes, name);
    long address = tryAllocate(bytes, residence);
    if (address == 0) {
      Buffer.collectForgotten();
      address = tryAllocate(bytes, residence);
    }
    if (address == 0) {
      throw new OutOfMemoryError(
          "cannot allocate %s bytes on %s; %s of its %s are in open arrays and plans"
              .formatted(bytes, name, liveBytes(), totalBytes()));
    }
    liveBytes.addAndGet(bytes);
    long start = address;
    return Buffer.onDevice(
        residence,
        address,
        bytes,
        Ledger.record(bytes, name, kind, () -> free(start, bytes, residence)));
  }

  /** Counts what a library allocates here for a plan, until the result is closed. */
  Buffer reserve(long bytes) {
    if (Ledger.skipsWork()) {
      return Buffer.hollow(bytes, Ledger.Kind.LIBRARY_PLAN, new Residence(this));
    }
    Limit.require(bytes, name);
    liveBytes.addAndGet(bytes);
    Runnable uncount = () -> liveBytes.addAndGet(-bytes);
    return Buffer.onDevice(
        new Residence(this),
        Driver.address(0),
        bytes,
        Ledger.record(bytes, name, Ledger.Kind.LIBRARY_PLAN, uncount));
  }

  /** A caller's memory. Closing the buffer waits for the work on it, and frees nothing. */
  public synchronized Buffer wrap(long pointer, long bytes) {
    if (pointer <= 0 || pointer % View.ELEMENT != 0) {
      throw new IllegalArgumentException(
          "0x" + Long.toHexString(pointer) + " is no pointer to complex numbers");
    }
    driver.checkPointer(pointer, bytes);
    Residence residence = new Residence(this);
    streams.write(begin(), residence);
    return Buffer.onDevice(residence, Driver.address(pointer), bytes, this::synchronize);
  }

  /** The native pointer to a view's first element. */
  public static long pointer(View view) {
    return Driver.pointer(view.address());
  }

  @Override
  public void upload(View target, long hostAddress) {
    if (Ledger.skipsWork()) {
      return;
    }
    drain();
    synchronized (this) {
      queue(target, target, target);
      driver.transfer(target.address(), hostAddress, target.elements() * View.ELEMENT);
    }
    transfers.incrementAndGet();
  }

  @Override
  public void download(long hostAddress, View source) {
    if (Ledger.skipsWork()) {
      return;
    }
    drain();
    synchronized (this) {
      queueReading(source, source);
      driver.transfer(hostAddress, source.address(), source.elements() * View.ELEMENT);
    }
    transfers.incrementAndGet();
  }

  @Override
  public Primitives primitives() {
    return primitives;
  }

  @Override
  public BatchedFft planFft(Batch batch) {
    MemorySegment planned;
    synchronized (this) {
      planned = driver.createFft(batch);
    }
    try (Buffer plan = Buffer.borrow(0, 0, () -> destroyFft(planned))) {
      Buffer work =
          allocate(
              Math.max(View.ELEMENT, bartj_batch.work_bytes(planned)), Ledger.Kind.LIBRARY_PLAN);
      return new PlannedBatch(planned, plan.share(), work);
    }
  }

  @Override
  public NufftEngine planNufft(NufftEngine.Problem problem) {
    return nuffts.apply(this, problem);
  }

  /** Makes all later work wait for what is now queued on a caller's stream. */
  public synchronized void after(long callersStream) {
    for (int stream = 0; stream < ALL_STREAMS; stream++) {
      driver.order(driver.handle(stream), callersStream);
    }
  }

  /** Makes later work on a caller's stream wait for all that is now queued here. */
  public synchronized void before(long callersStream) {
    for (int stream = 0; stream < streamsInUse; stream++) {
      driver.order(callersStream, driver.handle(stream));
    }
  }

  /** Returns when all queued work is done. */
  public void synchronize() {
    for (int stream = 0; stream < ALL_STREAMS; stream++) {
      driver.synchronize(stream);
    }
  }

  public synchronized void keepFreedMemory(boolean keep) {
    driver.keepFreed(keep);
  }

  @Override
  public String toString() {
    return name;
  }

  /** Selects the stream for work that writes one view and reads two. The caller holds the lock. */
  void queue(View out, View x, View y) {
    streams.write(queueReading(x, y), residence(out.buffer()));
  }

  int queueReading(View x, View y) {
    int stream = begin();
    streams.read(stream, residence(x.buffer()));
    streams.read(stream, residence(y.buffer()));
    return stream;
  }

  /** Waits outside the lock, so that a call which is about to block holds up no other stream. */
  void drain() {
    if (Settings.CUDA_STREAMS.get() > 1) {
      driver.synchronize(Streams.ofThisThread());
    }
  }

  /**
   * Runs work that is given bare addresses, whose history is unknown: on the first stream, after
   * all earlier work and before all later work.
   */
  synchronized void fenced(Runnable work) {
    int outer = pinned;
    for (int stream = 1; stream < streamsInUse; stream++) {
      order(0, stream);
    }
    pinned = 0;
    try {
      begin();
      work.run();
    } finally {
      pinned = outer;
      for (int stream = 1; stream < streamsInUse; stream++) {
        order(stream, 0);
      }
    }
  }

  /** A view of a bare address, for use inside {@link #fenced}. */
  View at(long address, long... sizes) {
    if (address >= 0) {
      throw new IllegalArgumentException("an array is on cpu, but the plan is for " + name);
    }
    long bytes = Views.elements(sizes) * View.ELEMENT;
    return View.packed(Buffer.onDevice(new Residence(this), address, bytes, () -> {}), sizes);
  }

  /** The handle of the stream that {@link #fenced} work runs on. */
  long fencedStream() {
    return driver.handle(0);
  }

  synchronized void grid(View grid, View samples, View coordinates, boolean ontoGrid) {
    if (Ledger.skipsWork()) {
      return;
    }
    queue(ontoGrid ? grid : samples, ontoGrid ? samples : grid, coordinates);
    driver.grid(grid, samples, coordinates, ontoGrid);
  }

  private int begin() {
    int stream = pinned != UNPINNED ? pinned : Streams.ofThisThread();
    for (; streamsInUse <= stream; streamsInUse++) {
      // A new stream has missed the fences so far.
      order(streamsInUse, 0);
    }
    select(stream);
    return stream;
  }

  private void select(int stream) {
    if (stream != selected) {
      driver.select(stream);
      selected = stream;
    }
  }

  private void order(int later, int earlier) {
    if (later != earlier) {
      driver.order(driver.handle(later), driver.handle(earlier));
    }
  }

  private synchronized long tryAllocate(long bytes, Residence residence) {
    streams.write(begin(), residence);
    return driver.allocate(bytes);
  }

  private synchronized void free(long address, long bytes, Residence residence) {
    select(residence.lastWriter);
    streams.write(residence.lastWriter, residence);
    driver.release(address, bytes);
    liveBytes.addAndGet(-bytes);
  }

  private synchronized void destroyFft(MemorySegment planned) {
    driver.destroyFft(planned);
  }

  private Residence residence(Buffer buffer) {
    Residence residence = buffer.residence();
    if (residence == null || !equals(residence.device())) {
      throw new IllegalArgumentException("an array is not on " + name + ", as the others are");
    }
    return residence;
  }

  private final class PlannedBatch implements BatchedFft {
    private final MemorySegment planned;
    private final Buffer plan;
    private final Buffer work;

    PlannedBatch(MemorySegment planned, Buffer plan, Buffer work) {
      this.planned = planned;
      this.plan = plan;
      this.work = work;
    }

    @Override
    public void execute(View data, long offset) {
      if (Ledger.skipsWork()) {
        return;
      }
      synchronized (Accelerator.this) {
        queue(data, data, data);
        streams.write(selected, residence(work));
        driver.executeFft(planned, data.address() + offset * View.ELEMENT, work.address());
      }
    }

    @Override
    public void close() {
      plan.close();
      work.close();
    }
  }

  private static final class Reference {
    static final Accelerator DEVICE =
        new Accelerator("reference", bartj_h.bartj_device_driver(), 0, GriddingNufft::plan);
  }
}

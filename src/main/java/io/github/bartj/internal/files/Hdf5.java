package io.github.bartj.internal.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.bartj.internal.memory.View;
import io.jhdf.HdfFile;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Node;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.api.dataset.ContiguousDataset;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.exceptions.HdfException;
import io.jhdf.filter.FilterManager;
import io.jhdf.object.datatype.CompoundDataType;
import io.jhdf.object.datatype.CompoundDataType.CompoundDataMember;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * An open HDF5 file. jHDF finds the datasets and unpacks their chunks; the numbers go from there
 * straight to native memory, since its own readers build Java arrays of a whole dataset.
 */
public final class Hdf5 {
  public static final String SIGNATURE = "\u0089HDF\r\n\u001a\n";

  /** Where the signature follows a user block, as in MATLAB's files. */
  public static final int USER_BLOCK = 512;

  private static final int MAX_DEPTH = 32;
  private static final int MAX_NODES = 100_000;
  private static final int RUN_BYTES = 1 << 20;
  private static final int MAX_MAPPED_BYTES = 1 << 28;

  static {
    FilterManager.addFilter(new Fletcher32());
  }

  private final InputFile input;
  private final HdfFile file;
  private final SortedMap<String, Dataset> datasets = new TreeMap<>();

  /** Work on a file, which is open only while it lasts. */
  @FunctionalInterface
  public interface Use<T> {
    T apply(Hdf5 file) throws IOException;
  }

  /** Takes neighbouring elements, the first of which has this number among those asked for. */
  @FunctionalInterface
  public interface Sink {
    void accept(long element, ByteBuffer run) throws IOException;
  }

  private Hdf5(InputFile input, HdfFile file) throws IOException {
    this.input = input;
    this.file = file;
    long end = file.getHdfBackingStorage().getSuperblock().getEndOfFileAddress();
    input.require(0, end, "its HDF5 superblock");
    collect(file, "", 0, new HashSet<>());
  }

  /** Whether a file that starts with these bytes, one in each character, is HDF5. */
  public static boolean recognises(String start) {
    return start.startsWith(SIGNATURE) || start.startsWith(SIGNATURE, USER_BLOCK);
  }

  public static boolean recognises(InputFile input) throws IOException {
    int bytes = (int) Math.min(input.size(), USER_BLOCK + SIGNATURE.length());
    return recognises(ISO_8859_1.decode(input.read(0, bytes, "its start")).toString());
  }

  /** Opens the file for one use, and reports whatever jHDF itself trips over as damage. */
  public static <T> T use(Path path, Use<T> use) throws IOException {
    try (InputFile input = new InputFile(path);
        Arena arena = Arena.ofShared()) {
      if (!recognises(input)) {
        throw input.failure("not an HDF5 file");
      }
      try (HdfFile file = open(input, arena)) {
        return use.apply(new Hdf5(input, file));
      } catch (OutOfMemoryError e) {
        if (!String.valueOf(e.getMessage()).contains("Java heap")) {
          throw e;
        }
        throw new IOException(
            path + ": is damaged, or its HDF5 structure outgrows the Java heap", e);
      }
    } catch (RuntimeException | StackOverflowError | InternalError e) {
      if (e instanceof RuntimeException unchecked && !cameFromJhdf(unchecked)) {
        throw unchecked;
      }
      // Only jHDF's own messages are about the structure; others may quote the file's text.
      String detail = "";
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause.getClass().getName().startsWith("io.jhdf") && cause.getMessage() != null) {
          detail = " (" + printable(cause.getMessage()) + ")";
        }
      }
      throw new IOException(path + ": the HDF5 structure is damaged or unsupported" + detail, e);
    }
  }

  /**
   * On a damaged file jHDF throws the same exceptions as a defect of ours would, and its datasets
   * parse lazily, inside our callers' code. Only the place tells them apart.
   */
  private static boolean cameFromJhdf(RuntimeException failure) {
    for (StackTraceElement frame : failure.getStackTrace()) {
      if (frame.getClassName().startsWith("io.jhdf.")) {
        return true;
      }
      if (frame.getClassName().startsWith("io.github.bartj.")) {
        return failure instanceof HdfException;
      }
    }
    return true; // The JVM drops the trace of an exception that it has thrown often.
  }

  /**
   * Given a buffer, jHDF takes slices of it, so that no damaged length is ever allocated. A large
   * file goes in as a plain channel, since reading its scattered chunks beats faulting them in.
   */
  private static HdfFile open(InputFile input, Arena arena) throws IOException {
    if (input.size() > MAX_MAPPED_BYTES) {
      return new HdfFile(new PositionedChannel(input.channel()), input.path().toUri());
    }
    return HdfFile.fromByteBuffer(
        input.channel().map(MapMode.READ_ONLY, 0, input.size(), arena).asByteBuffer());
  }

  /** Names from a file are shown to users, and must not steer their terminal. */
  public static String printable(String name) {
    String shown = name.length() > 200 ? name.substring(0, 200) : name;
    return shown.replaceAll("\\p{Cc}", "?");
  }

  public InputFile input() {
    return input;
  }

  /** What HDF5's addresses count from. */
  public long base() {
    return file.getUserBlockSize();
  }

  public int addressBytes() {
    return file.getHdfBackingStorage().getSizeOfOffsets();
  }

  /** By their paths, without the first slash. Links are not followed. */
  public Map<String, Dataset> datasets() {
    return datasets;
  }

  /** How a dataset spells its elements, if they are real or complex numbers. */
  public static Optional<Numbers> numbers(DataType type) {
    if (type instanceof CompoundDataType compound) {
      List<CompoundDataMember> parts = compound.getMembers();
      if (parts.size() != 2
          || !parts.get(0).getName().matches("(?i)r(e(al)?)?")
          || parts.get(0).getOffset() != 0
          || 2 * parts.get(1).getOffset() != type.getSize()) {
        return Optional.empty();
      }
      return numbers(parts.get(0).getDataType())
          .filter(part -> numbers(parts.get(1).getDataType()).equals(Optional.of(part)))
          .filter(part -> 2 * part.type().bytes() == type.getSize())
          .map(part -> new Numbers(part.type(), part.order(), Numbers.Role.PAIRS));
    }
    return switch (type) {
      case FloatingPoint real ->
          ElementType.of('f', type.getSize()).map(kind -> Numbers.of(kind, real.getByteOrder()));
      case FixedPoint whole ->
          ElementType.of(whole.isSigned() ? 'i' : 'u', type.getSize())
              .map(kind -> Numbers.of(kind, whole.getByteOrder()));
      default -> Optional.empty();
    };
  }

  /** Returns a dataset's sizes, slowest first, once it is sure that the file can hold so much. */
  public long[] sizes(Dataset dataset) throws IOException {
    long[] sizes = dataset.getDimensionsAsLong();
    int element = dataset.getDataType().getSize();
    double bytes = element < 1 ? Double.POSITIVE_INFINITY : element;
    for (long size : sizes) {
      bytes *= size < 0 ? Double.POSITIVE_INFINITY : (double) size;
    }
    long ratio = dataset.getFilters().isEmpty() ? 1 : Numbers.MOST_COMPRESSION;
    if (!(bytes <= (double) ratio * (double) input.size())) {
      throw input.failure(
          "is damaged: "
              + printable(dataset.getPath())
              + " claims the sizes "
              + Arrays.toString(sizes)
              + ", which "
              + input.size()
              + " bytes cannot hold");
    }
    return sizes.length == 0 ? new long[] {1} : sizes;
  }

  /** Converts some positions along a dataset's slowest axis into memory that the caller holds. */
  public void read(Dataset dataset, long from, long to, long target) throws IOException {
    Numbers numbers = numbers(dataset.getDataType()).orElseThrow();
    visit(
        dataset,
        from,
        to,
        (element, run) -> numbers.convert(input.path(), run, target + element * View.ELEMENT));
  }

  /** Hands over the bytes of some positions along a dataset's slowest axis. */
  public void visit(Dataset dataset, long from, long to, Sink sink) throws IOException {
    long[] sizes = sizes(dataset);
    if (from < 0 || to > sizes[0]) {
      throw input.failure("has changed since it was opened");
    }
    int bytes = dataset.getDataType().getSize();
    long row = Arrays.stream(sizes).skip(1).reduce(1, Math::multiplyExact);
    long count = (to - from) * row;
    switch (dataset) {
      case ChunkedDataset chunked when count > 0 -> visitChunks(chunked, sizes, from, to, sink);
      case ContiguousDataset plain when count > 0 -> {
        long start = base() + plain.getDataAddress() + from * row * bytes;
        input.require(plain.getDataAddress() < 0 ? -1 : start, count * bytes, "a dataset");
        int step = (int) Math.min(count, Math.max(1, RUN_BYTES / bytes));
        ByteBuffer run = ByteBuffer.allocate(step * bytes);
        for (long first = 0; first < count; first += step) {
          run.clear().limit((int) Math.min(step, count - first) * bytes);
          sink.accept(first, input.fill(run, start + first * bytes).flip());
        }
      }
      case DatasetBase compact when count > 0 -> {
        sink.accept(0, part(compact.getDataBuffer(), from * row * bytes, count * bytes));
      }
      default -> {}
    }
  }

  private void visitChunks(ChunkedDataset dataset, long[] sizes, long from, long to, Sink sink)
      throws IOException {
    int[] chunk = dataset.getChunkDimensions();
    int bytes = dataset.getDataType().getSize();
    int last = sizes.length - 1;
    if (chunk.length != sizes.length || Arrays.stream(chunk).anyMatch(size -> size < 1)) {
      throw input.failure("is damaged: a dataset's chunks have no valid shape");
    }
    if (Arrays.stream(sizes).anyMatch(size -> size > Integer.MAX_VALUE)) {
      throw input.failure("has a chunked dataset with an axis of 2^31 positions or more");
    }
    long[] lower = new long[sizes.length];
    long[] upper = sizes.clone();
    lower[0] = from;
    upper[0] = to;
    long[] firstCorner = lower.clone();
    firstCorner[0] -= from % chunk[0];
    int[] single = new int[sizes.length];
    Arrays.fill(single, 1);
    long[] corner = firstCorner.clone();
    long[] start = new long[sizes.length];
    long[] end = new long[sizes.length];
    int[] offset = new int[sizes.length];
    do {
      Arrays.setAll(offset, axis -> Math.toIntExact(corner[axis]));
      Arrays.setAll(start, axis -> Math.max(corner[axis], lower[axis]));
      Arrays.setAll(end, axis -> Math.min(corner[axis] + chunk[axis], upper[axis]));
      ByteBuffer data = ByteBuffer.wrap(dataset.getDecompressedChunk(offset));
      long[] at = start.clone();
      do {
        long inChunk = 0;
        long inAll = 0;
        for (int axis = 0; axis <= last; axis++) {
          inChunk = inChunk * chunk[axis] + at[axis] - corner[axis];
          inAll = inAll * sizes[axis] + at[axis] - lower[axis];
        }
        sink.accept(inAll, part(data, inChunk * bytes, (end[last] - start[last]) * bytes));
      } while (advance(at, start, end, single, last - 1));
    } while (advance(corner, firstCorner, upper, chunk, last));
  }

  private ByteBuffer part(ByteBuffer data, long start, long bytes) throws IOException {
    if (start < 0 || bytes < 0 || bytes > data.limit() - start) {
      throw input.failure("is damaged: a dataset holds fewer bytes than its sizes take");
    }
    return data.slice((int) start, (int) bytes);
  }

  /** Counts on along the axes up to the given one, which is the fastest. */
  private static boolean advance(long[] at, long[] start, long[] end, int[] steps, int fastest) {
    for (int axis = fastest; axis >= 0; axis--) {
      at[axis] += steps[axis];
      if (at[axis] < end[axis]) {
        return true;
      }
      at[axis] = start[axis];
    }
    return false;
  }

  private void collect(Group group, String prefix, int depth, Set<Long> seen) throws IOException {
    for (Node node : group) {
      // MATLAB keeps the contents of cells and objects in groups such as #refs#.
      if (node.isLink() || node.getName().startsWith("#") || !seen.add(node.getAddress())) {
        continue;
      }
      if (depth > MAX_DEPTH || seen.size() > MAX_NODES) {
        throw input.failure("has more than " + MAX_DEPTH + " levels or " + MAX_NODES + " objects");
      }
      String path = prefix + printable(node.getName());
      if (node instanceof Dataset dataset) {
        datasets.put(path, dataset);
      } else if (node instanceof Group inner) {
        collect(inner, path + "/", depth + 1, seen);
      }
    }
  }
}

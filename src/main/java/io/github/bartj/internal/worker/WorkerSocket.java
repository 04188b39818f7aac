package io.github.bartj.internal.worker;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bartj.internal.Setting;
import io.github.bartj.internal.embedded.CoreFunction;
import io.github.bartj.internal.memory.Raw;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A resident worker's end of its socket, as {@code native/resident/resident.h} describes it. Java's
 * own channels cannot receive descriptors.
 */
public final class WorkerSocket implements AutoCloseable {
  private static final int MOST_LISTED = 1024;

  private static final CoreFunction BEGIN = new CoreFunction("bartj_resident_begin");
  private static final CoreFunction AWAIT = new CoreFunction("bartj_resident_await");
  private static final CoreFunction FINISH = new CoreFunction("bartj_resident_finish");
  private static final CoreFunction REST = new CoreFunction("bartj_resident_rest");
  private static final CoreFunction WITHDRAW = new CoreFunction("bartj_resident_withdraw");
  private static final CoreFunction LIST = new CoreFunction("bartj_resident_list");

  /** What a wait can end with. */
  public enum Event {
    COMMAND,
    NOTHING,
    STOP
  }

  /** One of this user's workers. */
  public record Listed(long process, long commands) {}

  /** The parts of a {@code bartj_call}, in their order. */
  private enum Part {
    WORDS,
    VARIABLES,
    FOLDER
  }

  private final JdkCaches caches = new JdkCaches();
  private long call;
  private byte[] variables = {};

  /** Takes over the socket that this process inherited, under the name that the client gave it. */
  public WorkerSocket(long identity, long serial) {
    if (BEGIN.call(identity, serial) == 0) {
      throw new IllegalStateException("only the bartj launcher can start a resident worker");
    }
  }

  /** The warmest comes first. */
  public static List<Listed> list() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment pairs = arena.allocate(JAVA_LONG, 2 * MOST_LISTED);
      List<Listed> workers = new ArrayList<>();
      for (long i = 0, count = LIST.call(pairs.address(), MOST_LISTED); i < count; i++) {
        workers.add(
            new Listed(pairs.getAtIndex(JAVA_LONG, 2 * i), pairs.getAtIndex(JAVA_LONG, 2 * i + 1)));
      }
      return workers;
    }
  }

  public Event await(long millis) {
    call = AWAIT.call(millis);
    return call == 0 ? Event.NOTHING : call == -1 ? Event.STOP : Event.COMMAND;
  }

  /** Makes the folder, the variables and the settings the caller's, and returns its words. */
  public List<String> adoptCaller() {
    caches.setWorkingFolder(split(bytes(Part.FOLDER)).getFirst());
    byte[] sent = bytes(Part.VARIABLES);
    if (!Arrays.equals(sent, variables) || sent.length == 0) {
      caches.setEnvironment(split(sent));
      variables = sent;
    }
    Setting.startAfresh();
    List<String> words = new ArrayList<>();
    for (byte[] word : split(bytes(Part.WORDS))) {
      words.add(new String(word, UTF_8));
    }
    return words;
  }

  /**
   * Lets go of the caller, and sends it the status. After the last, no client finds this worker.
   */
  public void finish(int status, boolean last) {
    FINISH.call(status, last ? 1 : 0);
  }

  /** Gives freed memory back to the system, and says whether this worker is worth keeping. */
  public boolean rest() {
    return REST.call(0) == 0;
  }

  private byte[] bytes(Part part) {
    long field = call + 2L * Long.BYTES * part.ordinal();
    return Raw.ALL
        .asSlice(Raw.ALL.get(JAVA_LONG, field), Raw.ALL.get(JAVA_LONG, field + Long.BYTES))
        .toArray(JAVA_BYTE);
  }

  private static List<byte[]> split(byte[] texts) {
    List<byte[]> parts = new ArrayList<>();
    for (int start = 0, end = 0; end < texts.length; end++) {
      if (texts[end] == 0) {
        parts.add(Arrays.copyOfRange(texts, start, end));
        start = end + 1;
      }
    }
    return parts;
  }

  @Override
  public void close() {
    WITHDRAW.call(0);
  }
}

package io.github.bartj.bart;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.internal.embedded.Channel;
import io.github.bartj.internal.embedded.EmbeddedBart;
import io.github.bartj.internal.embedded.Invocation;
import io.github.bartj.internal.worker.IsolatedBart;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * Runs any BART command in this process.
 *
 * {@snippet :
 * try (Bart.Result result = Bart.run("ecalib -m1 {} {out}", kspace)) {
 *   ComplexArray maps = result.output();
 * }
 * }
 *
 * <p>Commands run one at a time, each as if in a new process: no option carries over, inputs are
 * never changed, and a failure is a {@link BartException}. BART's messages go to the {@link
 * System.Logger} named {@code io.github.bartj.bart}.
 */
public final class Bart {
  private Bart() {}

  /** Runs a command line in this process, as {@link CommandRunner#run(String, ComplexArray...)}. */
  public static Result run(String line, ComplexArray... inputs) {
    return inProcess().run(line, inputs);
  }

  /** Runs a command in this process, as {@link CommandRunner#run(List, ComplexArray...)}. */
  public static Result run(List<String> words, ComplexArray... inputs) {
    return inProcess().run(words, inputs);
  }

  /** Returns the runner behind {@link #run}. */
  public static CommandRunner inProcess() {
    return new Commands(EmbeddedBart::run);
  }

  /**
   * Returns a runner whose commands run in worker processes, which get their arrays through memory.
   * Commands from different threads run side by side and share the library's thread count. A
   * worker's crash is a {@link BartException}, and the worker is replaced. All such runners share
   * one pool, whose workers start on demand and end when they are idle or this JVM ends.
   */
  public static CommandRunner isolated() {
    return isolated(ChronoUnit.FOREVER.getDuration());
  }

  /**
   * Like {@link #isolated()}, with a time limit for each command. One that passes it is stopped,
   * and throws a {@link BartException} of status 124.
   *
   * @param limit counts a new worker's start, but not the wait for a free one
   */
  public static CommandRunner isolated(Duration limit) {
    if (!limit.isPositive()) {
      throw new IllegalArgumentException("the time limit must be positive, not " + limit);
    }
    return new Commands((invocation, sink) -> IsolatedBart.run(invocation, sink, limit));
  }

  /**
   * Acts as the {@code bart} executable: text, pipes and streams use this process's standard input,
   * output and error. Output files appear only if the command succeeds.
   *
   * @param arguments what follows {@code bart}, global options included
   * @return the exit status
   */
  public static int main(List<String> arguments) {
    System.out.flush();
    System.err.flush();
    return EmbeddedBart.runOnStandardStreams(forDefaultDevice(arguments));
  }

  /**
   * Acts as the {@code bart} executable, with its text going to the given writers. It refuses the
   * pipe {@code -}.
   *
   * @param arguments what follows {@code bart}, global options included
   * @return the exit status
   * @throws UncheckedIOException if a writer fails
   */
  public static int main(List<String> arguments, Writer out, Writer err) {
    Lines lines = new Lines((channel, line) -> print(channel, line, out, err));
    int status = EmbeddedBart.run(Invocation.onFiles(forDefaultDevice(arguments)), lines).status();
    lines.flush();
    return status;
  }

  private static List<String> forDefaultDevice(List<String> arguments) {
    return Commands.forDevice(Device.cpu(), List.copyOf(arguments));
  }

  private static void print(Channel channel, String line, Writer out, Writer err) {
    try {
      switch (channel) {
        case STDOUT -> out.append(line).flush();
        case ERROR -> err.append("ERROR: ").append(line).flush();
        case WARNING -> err.append("WARN: ").append(line).flush();
        case INFO, DEBUG, STDERR -> err.append(line).flush();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What a command wrote and printed. Closing it closes its outputs. */
  public static final class Result implements AutoCloseable {
    private final List<ComplexArray> outputs;
    private final String text;
    private final long peakBytes;

    Result(List<ComplexArray> outputs, String text, long peakBytes) {
      this.outputs = List.copyOf(outputs);
      this.text = text;
      this.peakBytes = peakBytes;
    }

    /** Makes the result of another {@link CommandRunner}. It takes over the outputs. */
    public static Result of(List<ComplexArray> outputs, String text) {
      return new Result(outputs, text, 0);
    }

    /** Returns the first output. Take its {@link ComplexArray#share} to keep it past the close. */
    public ComplexArray output() {
      return output(0);
    }

    /** Returns the array of one {@code {out}}, counting from 0. */
    public ComplexArray output(int index) {
      if (index < 0 || index >= outputs.size()) {
        throw new IndexOutOfBoundsException(
            "there is no output " + index + ": the command has " + outputs.size() + " {out}");
      }
      return outputs.get(index);
    }

    /** Returns the arrays of all {@code {out}}, in their order. */
    public List<ComplexArray> outputs() {
      return outputs;
    }

    /** Returns what the command printed on its standard output. */
    public String text() {
      return text;
    }

    /** Returns the most memory that BART's heap held, outputs included; 0 if BART did not run. */
    public long peakBytes() {
      return peakBytes;
    }

    @Override
    public void close() {
      outputs.forEach(ComplexArray::close);
    }
  }
}

package io.github.bartj.bart;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bartj.internal.embedded.Channel;
import java.io.ByteArrayOutputStream;
import java.lang.System.Logger.Level;

/** Keeps what a command prints and why it failed, and logs its messages. */
final class Transcript implements Channel.Sink {
  private static final int MOST_OUTPUT_BYTES = 1 << 30;
  private static final int MOST_COMPLAINT_CHARS = 4000;

  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final StringBuilder errors = new StringBuilder();
  private final StringBuilder remarks = new StringBuilder();
  private final Lines lines = new Lines(this::record);

  @Override
  public void accept(Channel channel, byte[] text) {
    if (channel != Channel.STDOUT) {
      lines.accept(channel, text);
    } else if (output.size() < MOST_OUTPUT_BYTES) {
      output.writeBytes(text);
    } else {
      throw new BartException("the command printed more than 1 GiB of text", 1);
    }
  }

  /** Logs a last line that has no end. */
  void finish() {
    lines.flush();
  }

  String output() {
    return output.toString(UTF_8);
  }

  /** BART's errors, then its usage text and warnings. */
  String complaint() {
    return errors.toString().concat(remarks.toString()).strip();
  }

  private void record(Channel channel, String line) {
    if (line.isBlank()) {
      return;
    }
    if (channel == Channel.ERROR || channel == Channel.STDERR || channel == Channel.WARNING) {
      StringBuilder kept = channel == Channel.ERROR ? errors : remarks;
      if (kept.length() < MOST_COMPLAINT_CHARS) {
        kept.append(line.strip()).append('\n');
      }
    }
    Log.LOGGER.log(levelOf(channel), line.stripTrailing());
  }

  // The JDK's default logger prints INFO and above. Errors reach the caller as exceptions, and
  // what BART calls information is progress, so only its warnings are that loud.
  private static Level levelOf(Channel channel) {
    return switch (channel) {
      case WARNING -> Level.WARNING;
      case DEBUG -> Level.TRACE;
      case ERROR, INFO, STDOUT, STDERR -> Level.DEBUG;
    };
  }

  /** Starts the logging system only when there is something to log. */
  private static final class Log {
    static final System.Logger LOGGER = System.getLogger(Bart.class.getPackageName());
  }
}

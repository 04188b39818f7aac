package io.github.bartj.cli.command;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/** One command's standard output. It remembers a failed write, which a PrintWriter would hide. */
final class StandardOutput extends OutputStream {
  /** What a shell reports for a program that wrote to a pipe without a reader. */
  private static final int STATUS_BROKEN_PIPE = 141;

  private static final OutputStream DESCRIPTOR = new FileOutputStream(FileDescriptor.out);

  private @Nullable IOException failure;

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      if (failure == null) {
        DESCRIPTOR.write(bytes, offset, length);
      }
    } catch (IOException e) {
      failure = e;
    }
  }

  /** Returns the command's status, or that of its lost output. */
  int settle(int status, PrintWriter err) {
    if (failure == null || status != 0) {
      return status;
    }
    if ("Broken pipe".equals(failure.getMessage())) {
      return STATUS_BROKEN_PIPE;
    }
    err.println("bartj: cannot write to standard output: " + failure.getMessage());
    return 1;
  }
}

package io.github.bartj.internal.worker;

import io.github.bartj.internal.embedded.Channel;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/** What comes back from a worker: any amount of text, and then how the command ended. */
@SuppressWarnings("ArrayRecordComponent") // Replies are never compared.
sealed interface Reply {
  int DONE = -1;

  record Text(Channel channel, byte[] text) implements Reply {
    void write(DataOutputStream out) throws IOException {
      out.writeInt(channel.ordinal());
      Wire.writeBytes(out, text);
      out.flush();
    }
  }

  /** An output that was not written has no sizes. */
  record Done(int status, long peakBytes, List<long[]> outputs) implements Reply {
    void write(DataOutputStream out) throws IOException {
      out.writeInt(DONE);
      out.writeInt(status);
      out.writeLong(peakBytes);
      Wire.writeSizes(out, outputs);
      out.flush();
    }
  }

  /** The worker's process has ended. */
  record Gone() implements Reply {}

  static Reply read(DataInputStream in) {
    try {
      int kind = in.readInt();
      return kind == DONE
          ? new Done(in.readInt(), in.readLong(), Wire.readSizes(in))
          : new Text(Channel.values()[kind], Wire.readBytes(in));
    } catch (IOException | RuntimeException e) {
      return new Gone();
    }
  }
}

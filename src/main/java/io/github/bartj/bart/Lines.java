package io.github.bartj.bart;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bartj.internal.embedded.Channel;
import java.io.ByteArrayOutputStream;
import java.util.function.BiConsumer;

/** Joins pieces of text into lines, each with its line end if it has one. */
final class Lines implements Channel.Sink {
  private final BiConsumer<Channel, String> consumer;
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private Channel current = Channel.STDOUT;

  Lines(BiConsumer<Channel, String> consumer) {
    this.consumer = consumer;
  }

  @Override
  public void accept(Channel channel, byte[] text) {
    if (channel != current) {
      flush();
      current = channel;
    }
    int start = 0;
    for (int i = 0; i < text.length; i++) {
      if (text[i] == '\n') {
        pending.write(text, start, i + 1 - start);
        flush();
        start = i + 1;
      }
    }
    pending.write(text, start, text.length - start);
  }

  void flush() {
    if (pending.size() > 0) {
      String line = pending.toString(UTF_8);
      pending.reset();
      consumer.accept(current, line);
    }
  }
}

package io.github.bartj.bart;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.device.GpuCommands;
import io.github.bartj.internal.embedded.Channel;
import io.github.bartj.internal.embedded.Completion;
import io.github.bartj.internal.embedded.Invocation;
import io.github.bartj.internal.embedded.Words;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CancellationException;
import java.util.function.BiFunction;

/** Turns a call into an invocation for some BART, and its completion into a result. */
final class Commands implements CommandRunner {
  /** Commands that only read their inputs, and do so little else that a copy would show. */
  static final Set<String> READ_ONLY =
      Set.of(
          "avg",
          "cabs",
          "carg",
          "circshift",
          "conj",
          "creal",
          "crop",
          "extract",
          "fft",
          "fftmod",
          "fftshift",
          "flatten",
          "flip",
          "fmac",
          "invert",
          "join",
          "pattern",
          "repmat",
          "reshape",
          "resize",
          "rss",
          "saxpy",
          "scale",
          "sdot",
          "show",
          "slice",
          "spow",
          "squeeze",
          "transpose",
          "zexp");

  private final BiFunction<Invocation, Channel.Sink, Completion> bart;

  Commands(BiFunction<Invocation, Channel.Sink, Completion> bart) {
    this.bart = bart;
  }

  @Override
  public Bart.Result run(List<String> given, ComplexArray... inputs) {
    Words words = Words.resolve(given);
    if (words.inputs() != inputs.length) {
      throw new IllegalArgumentException(
          "`%s` has %s {} for inputs, but %s arrays were given"
              .formatted(String.join(" ", given), words.inputs(), inputs.length));
    }
    Device home = deviceOf(inputs);
    Transcript transcript = new Transcript();
    Completion completion = invoke(words, inputs, transcript);
    transcript.finish();
    if (completion.cancelled()) {
      throw new CancellationException("`" + String.join(" ", given) + "` was cancelled");
    }
    if (completion.status() != 0) {
      throw failure(given, inputs, transcript, completion.status());
    }
    return new Bart.Result(
        outputs(given, completion, home), transcript.output(), completion.peakBytes());
  }

  /** The command line for arrays on a device, or on the default one if that is the host. */
  static List<String> forDevice(Device home, List<String> words) {
    String device = home.isHost() ? Settings.DEVICE.get() : home.toString();
    return device.equals("cpu") ? words : GpuCommands.on(device, words);
  }

  /** BART's commands map their arrays on the host, so those of a device are staged through it. */
  private static Device deviceOf(ComplexArray[] inputs) {
    for (ComplexArray input : inputs) {
      View.of(inputs[0]).buffer().requireSameDevice(View.of(input).buffer());
    }
    return inputs.length == 0 ? Device.cpu() : inputs[0].device();
  }

  private Completion invoke(Words words, ComplexArray[] inputs, Transcript transcript) {
    List<ComplexArray> held = new ArrayList<>();
    try {
      List<View> views = new ArrayList<>();
      for (ComplexArray input : inputs) {
        held.add(input.device().isHost() ? input.contiguous() : input.to(Device.cpu()));
        views.add(View.of(held.getLast()));
      }
      boolean lend = READ_ONLY.contains(words.command());
      return bart.apply(
          new Invocation(
              forDevice(deviceOf(inputs), words.resolved()), views, words.outputs(), lend),
          transcript);
    } finally {
      held.forEach(ComplexArray::close);
    }
  }

  private static List<ComplexArray> outputs(
      List<String> given, Completion completion, Device home) {
    List<ComplexArray> outputs = new ArrayList<>();
    for (Optional<View> output : completion.outputs()) {
      output.ifPresent(view -> outputs.add(Viewed.array(ComplexArray.class, view, true)));
    }
    int missing = completion.outputs().indexOf(Optional.<View>empty());
    if (missing >= 0) {
      outputs.forEach(ComplexArray::close);
      throw new BartException(
          "`%s` did not write output %s with these options; leave that {out} out"
              .formatted(String.join(" ", given), missing),
          1);
    }
    try {
      return outputs.stream().map(output -> output.to(home)).toList();
    } finally {
      outputs.forEach(ComplexArray::close);
    }
  }

  private static BartException failure(
      List<String> given, ComplexArray[] inputs, Transcript transcript, int status) {
    StringJoiner shapes = new StringJoiner(", ", " on ", "").setEmptyValue("");
    for (ComplexArray input : inputs) {
      shapes.add(input.shape().toString());
    }
    String complaint = transcript.complaint().replace("}.mem", "}");
    String reason = complaint.isEmpty() ? transcript.output().strip() : complaint;
    return new BartException(
        "`%s` failed%s: %s"
            .formatted(
                String.join(" ", given), shapes, reason.isEmpty() ? "status " + status : reason),
        status);
  }
}

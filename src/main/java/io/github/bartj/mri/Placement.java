package io.github.bartj.mri;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;

/** Where a reconstruction runs: on its k-space's device, or the default one if that is the host. */
final class Placement {
  private final ComplexArray kspace;
  private final Device device;
  private final Workspace owner;

  Placement(ComplexArray kspace, Device device, Workspace owner) {
    this.kspace = kspace;
    this.owner = owner;
    this.device = device;
  }

  static Device deviceFor(ComplexArray kspace) {
    return kspace.device().isHost() ? Device.getDefault() : kspace.device();
  }

  /** Returns an input there, which the workspace owns. It must lie where k-space does. */
  ComplexArray of(ComplexArray input) {
    View.of(kspace).buffer().requireSameDevice(View.of(input).buffer());
    owner.own(MappedFile.resident(input));
    return owner.own(input.to(device));
  }
}

package io.github.bartj.internal.device;

import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;

/** The little of an array's behaviour that the code below the array class needs. */
final class Views {
  /** Gives the address of host memory to fill. */
  interface Contents {
    void writeTo(long address);
  }

  private Views() {}

  static long elements(long[] sizes) {
    long count = 1;
    for (long size : sizes) {
      count = Math.multiplyExact(count, size);
    }
    return count;
  }

  /** The caller closes the view's buffer. */
  static View allocate(DeviceBackend device, long... sizes) {
    return View.packed(device.allocate(elements(sizes) * View.ELEMENT), sizes);
  }

  static View allocate(DeviceBackend device, Workspace owner, long... sizes) {
    View view = allocate(device, sizes);
    owner.own(view.buffer());
    return view;
  }

  static View upload(DeviceBackend device, Workspace owner, long[] sizes, Contents contents) {
    View view = allocate(device, owner, sizes);
    try (Buffer host = Buffer.allocate(view.buffer().bytes())) {
      if (!Ledger.skipsWork()) {
        contents.writeTo(host.address());
      }
      device.upload(view, host.address());
    }
    return view;
  }

  static View range(View view, int axis, long from, long count) {
    long[] sizes = view.sizes();
    sizes[axis] = count;
    return new View(
        view.buffer(), view.address() + from * view.stride(axis), sizes, view.strides());
  }
}

package io.github.bartj.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineMemoryTest {
  @TempDir Path root;

  private void write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text + "\n");
  }

  @Test
  void takesTheTightestOfTheMachineAndItsGroups() throws IOException {
    write("proc/meminfo", "MemTotal:       10485760 kB\nMemFree: 5 kB");
    assertThat(MachineMemory.usable(root)).isEqualTo(9L << 30);
    write("proc/self/cgroup", "0::/batch/job/step");
    write("sys/fs/cgroup/batch/job/step/memory.max", "max");
    write("sys/fs/cgroup/batch/job/memory.max", Long.toString(1L << 30));
    assertThat(MachineMemory.usable(root)).isEqualTo(768L << 20);
    write("proc/self/cgroup", "4:memory:/seen/from/outside\n3:cpu:/");
    write("sys/fs/cgroup/memory/memory.limit_in_bytes", Long.toString(300 << 20));
    assertThat(MachineMemory.usable(root)).isEqualTo(150L << 20);
  }
}

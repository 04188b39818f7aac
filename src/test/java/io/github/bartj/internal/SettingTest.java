package io.github.bartj.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.Backends;
import io.github.bartj.bart.Bart;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingTest {
  @Test
  void aRefusedValueDoesNotReachWorkerProcesses() {
    Map<String, String> before = Setting.assigned();
    assertThatThrownBy(() -> Backends.setFftLibrary("kiss"))
        .isInstanceOf(IllegalArgumentException.class);

    assertThat(Setting.assigned()).isEqualTo(before);
    try (Bart.Result result = Bart.isolated().run("bitmask 0 1")) {
      assertThat(result.text()).isEqualTo("3\n");
    }
  }
}

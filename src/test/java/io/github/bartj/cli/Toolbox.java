package io.github.bartj.cli;

import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Processes;
import io.github.bartj.testing.Processes.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A shell in a folder of links to the launcher, with resident workers of its own for each test. */
final class Toolbox implements BeforeEachCallback, AfterEachCallback {
  private static final String FUNCTIONS =
      """
      trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
      trap 'kill -9 $(jobs -p) 2>/dev/null || :' EXIT
      # The fields of each worker's record are its process and its count of commands.
      records() { for record in "$FOLDER"/*.record; do [[ ! -e $record ]] || od -An -td8 -N16 "$record"; done; }
      workers() { records | awk '{ print $1 }'; }
      counts() { records | awk '{ print $2 }' | sort -rn | paste -sd ' '; }
      count_is() { (($(workers | wc -l) == $1)); }
      # The first thread may be a zombie while the others still hold the socket.
      has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1"/task/*/status; }
      same() { [[ $1 == "$2" ]] || { echo "expected '$2', got '$1'" >&2; false; }; }
      status_of() { "$@" >/dev/null 2>>errors && echo 0 || echo $?; }
      eventually() { for _ in {1..900}; do "$@" && return; sleep 0.05; done; false; }
      """;

  private final Path launcher;
  private Path top;

  Toolbox(Path launcher) {
    this.launcher = launcher.toAbsolutePath();
  }

  Path folder() {
    return top.resolve("my toolbox");
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    top = Files.createTempDirectory("bartj-toolbox").toRealPath();
    Files.createDirectory(folder());
    for (String name : List.of("bartj", "bart", "bitmask")) {
      Files.createSymbolicLink(folder().resolve(name), launcher);
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    run("bartj stop; chmod -R u+w ..; rm -r \"$XDG_RUNTIME_DIR\"").requireSuccess();
  }

  Outcome run(String script) {
    ProcessBuilder bash = new ProcessBuilder("bash", "-eo", "pipefail", "-c", FUNCTIONS + script);
    Map<String, String> variables = bash.environment();
    variables.remove("BARTJ_RESIDENT");
    variables.put("PATH", folder() + ":" + System.getenv("PATH"));
    variables.put("XDG_RUNTIME_DIR", top.toString());
    variables.put("FOLDER", top.resolve("bartj-workers-" + user()).toString());
    variables.put("BART_TOOLBOX_PATH", folder().toString());
    variables.put("SOURCE", BartExecutable.cache().resolve("bart-1.0.00").toString());
    variables.put("STOCK", BartExecutable.path().toString());
    return Processes.run(bash.directory(folder().toFile()));
  }

  static long user() {
    return new com.sun.security.auth.module.UnixSystem().getUid();
  }
}

package io.github.bartj.cli;

/** The commands that have a {@link FastPath}. */
final class FastPaths {
  private FastPaths() {}

  /** Loads no class for any other command, which keeps those quick to start. */
  static FastPath find(String command) throws NotCovered {
    return switch (command) {
      case "pics" -> new PicsPath();
      case "ecalib" -> new EcalibPath();
      case "nlinv" -> new NlinvPath();
      case "nufft" -> new NufftPath();
      case "twixread" -> new TwixreadPath();
      default -> throw new NotCovered("the Java engine does not have this command");
    };
  }
}

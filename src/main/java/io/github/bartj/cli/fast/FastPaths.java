package io.github.bartj.cli.fast;

import java.util.List;

/** The commands that have a {@link FastPath}. */
public final class FastPaths {
  private FastPaths() {}

  /** Loads no class for any other command, which keeps those quick to start. */
  public static FastPath find(String command) throws NotCovered {
    return switch (command) {
      case "pics" -> new PicsPath();
      case "ecalib" -> new EcalibPath();
      case "nlinv" -> new NlinvPath();
      case "nufft" -> new NufftPath();
      case "ncalib" -> new NcalibPath();
      case "rtnlinv" -> new RtnlinvPath();
      case "moba" -> new MobaPath();
      case "mobafit" -> new MobafitPath();
      case "phantom" -> new PhantomPath();
      case "sake" -> new SakePath();
      case "twixread" -> new TwixreadPath();
      default -> throw new NotCovered("the Java engine does not have this command");
    };
  }

  /** Refuses a declined command line that BART would not understand either. */
  public static void requireKnownToBart(
      String command, List<String> arguments, NotCovered declined) {
    if (command.equals("pics")) {
      for (String word : arguments) {
        if (word.startsWith(PicsTerms.NETWORK) || word.startsWith("-R" + PicsTerms.NETWORK)) {
          throw new IllegalArgumentException(
              "-R ONNX needs the Java engine, which cannot take this line: " + declined.reason());
        }
      }
    }
  }
}

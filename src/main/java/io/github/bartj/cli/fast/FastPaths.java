package io.github.bartj.cli.fast;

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
}

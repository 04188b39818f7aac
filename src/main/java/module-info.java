/** BART, the MRI reconstruction toolbox, inside the JVM. */
module io.github.bartj {
  requires static transitive org.jspecify;
  requires static jdk.incubator.vector;
  requires transitive java.desktop;
  requires info.picocli;

  exports io.github.bartj.array;
  exports io.github.bartj.fft;
  exports io.github.bartj.io;

  opens io.github.bartj.cli to
      info.picocli;

  exports io.github.bartj.bart;
}

/** BART, the MRI reconstruction toolbox, inside the JVM. */
module io.github.bartj {
  requires static transitive org.jspecify;
  requires static jdk.incubator.vector;
  requires static net.imglib2;
  requires static com.microsoft.onnxruntime;
  requires transitive java.desktop;
  requires info.picocli;
  requires io.jhdf;
  requires java.xml;

  opens io.github.bartj.cli.command to
      info.picocli;
  opens io.github.bartj.cli.recon to
      info.picocli;

  provides java.util.spi.ToolProvider with
      io.github.bartj.cli.command.BartjTool;

  exports io.github.bartj;
  exports io.github.bartj.array;
  exports io.github.bartj.bart;
  exports io.github.bartj.cli;
  exports io.github.bartj.fft;
  exports io.github.bartj.grad;
  exports io.github.bartj.interop;
  exports io.github.bartj.io;
  exports io.github.bartj.linop;
  exports io.github.bartj.memory;
  exports io.github.bartj.mri;
  exports io.github.bartj.prior;
  exports io.github.bartj.quant;
  exports io.github.bartj.raw;
  exports io.github.bartj.solve;
  exports io.github.bartj.tools;
}

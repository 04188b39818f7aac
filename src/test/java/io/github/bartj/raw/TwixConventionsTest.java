package io.github.bartj.raw;

import static io.github.bartj.raw.Simulated.error;
import static io.github.bartj.testing.TwixWriter.LINE;
import static io.github.bartj.testing.TwixWriter.RAW_DATA_CORRECTION;
import static io.github.bartj.testing.TwixWriter.REFLECTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Geometry.Vector;
import io.github.bartj.raw.Recon.Method;
import io.github.bartj.testing.TwixWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a twix header says beside the counters, and scans that have no counters. */
class TwixConventionsTest {
  private static final Shape PLANE = Shape.of(64, 56);
  private static final ComplexArray KSPACE = Simulated.kspace(PLANE, 2);
  private static final String PULSEQ = "tSequenceFileName = \"%CustomerSeq%\\pulseq\"";

  @TempDir Path folder;

  private Scan open(TwixWriter writer) throws IOException {
    return Scan.open(TwixWriter.write(folder.resolve("scan.dat"), true, writer));
  }

  private static ComplexArray line(int number) {
    return KSPACE.slice(Axis.PHASE1, number);
  }

  @ParameterizedTest
  @ValueSource(strings = {"segments", "centric", "echoes", "bipolar", "epi", "slices", "spokes"})
  void unlabelledReadoutsThatAreNoPlainLinesAskForTheSequence(String order) throws IOException {
    TwixWriter writer = new TwixWriter(false, PULSEQ);
    int count = List.of("echoes", "bipolar", "slices").contains(order) ? 112 : 56;
    for (int i = 0; i < count; i++) {
      ComplexArray samples =
          switch (order) {
            case "segments" -> line(i % 4 * 14 + i / 4);
            case "centric" -> line(28 + (i % 2 == 0 ? i / 2 : -(i + 1) / 2));
            case "echoes" -> ArrayMath.scale(line(i / 2), 1 - 0.2 * (i % 2));
            case "bipolar" -> i % 2 == 0 ? line(i / 2) : line(i / 2).flip(Axis.READ);
            case "epi" -> i % 2 == 0 ? line(i) : line(i).flip(Axis.READ);
            case "slices" -> line(i % 56);
            default -> line(28);
          };
      writer.at(LINE, i).add(0, samples);
    }
    Scan scan = open(writer);
    assertThatThrownBy(Recon.of(scan)::run).hasMessageContaining(".seq");
    Recon.of(scan).method(Method.DIRECT).run().close();
  }

  @Test
  void unlabelledLinesInTurnAreReconstructed() throws IOException {
    Scan scan = open(new TwixWriter(false, PULSEQ).addAll(LINE, KSPACE));
    assertThat(error(Simulated.object(PLANE), Recon.of(scan).run().image())).isLessThan(1e-5);
    Scan partial =
        open(new TwixWriter(false, PULSEQ).addAll(LINE, KSPACE.range(Axis.PHASE1, 14, 56)));
    assertThat(error(Simulated.object(PLANE), Recon.of(partial).run().image())).isLessThan(0.05);
  }

  @Test
  void spokesUnderACartesianHeaderAreRefused() throws IOException {
    Scan scan = open(new TwixWriter(false).addAll(LINE, line(28).broadcast(KSPACE.shape())));
    assertThatThrownBy(Recon.of(scan)::run).hasMessageContaining("spokes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "lScanRegionPosTra\t = \t-99.0",
        "<ParamLong.\"lGlobalTablePosTra\"> { } <ParamLong.\"lGlobalTablePosTra\"> { -99 }",
        "lScanRegionPosTra = -99\n<ParamLong.\"lGlobalTablePosTra\"> { -99 }"
      })
  void theTableMovesTheImageOnce(String table) throws IOException {
    TwixWriter writer = new TwixWriter(false, TwixTest.square(32), table);
    writer.pose = new double[] {5, -7, 11, 1, 0, 0, 0};
    Scan scan = open(writer.addAll(LINE, KSPACE.centre(Shape.of(64, 32, 1, 2))));
    assertThat(scan.geometry().orElseThrow().position(16, 16, 0)).isEqualTo(new Vector(5, -7, -88));
  }

  @Test
  void theSequencesOwnMultibandFactorCountsOnlyInEchoPlanarScans() throws IOException {
    String own = "<ParamLong.\"alICEProgramPara\"> {\n 0 0 0 0 0 0 0 0 0 -1 0 3 0 0 }";
    TwixWriter writer = new TwixWriter(false, "sSliceAcceleration.lMultiBandFactor = 1", own);
    for (int i = 0; i < 56; i++) {
      writer.at(LINE, i).add(i % 2 * REFLECTED, line(i));
    }
    assertThatThrownBy(Recon.of(open(writer)).method(Method.DIRECT)::run)
        .hasMessageContaining("multi-band");
    Recon.of(open(new TwixWriter(false, own).addAll(LINE, KSPACE))).run().close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<ParamArray.\"axRawDataCorrectionFactor\"> { <Default> <ParamArray.\"\"> { <Default> <ParamMap.\"\"> {"
            + " <ParamDouble.\"dRe\"> { <Precision> 6 } <ParamDouble.\"dIm\"> { <Precision> 6 } } { } { } }\n"
            + " { {  { 2.000000 }  { } }  {  { } { -4.0 } } { } { } } { } }",
        "<ParamDouble.\"dRawDataCorrectionFactorIm\"> { <Precision> 6 } } { } }"
            + " <ParamDouble.\"dRawDataCorrectionFactorIm\"> { <Precision> 16 } } }\n"
            + " { { { \"H1\" } { 91.6 } { 2.0 } { } }\n { { \"H2\" } { 99.2 } { 0 } { -4.0 } } } }",
        ""
      })
  void linesAtAnotherGainAreCorrectedOrRefused(String factors) throws IOException {
    ComplexArray gains = ComplexArray.of(Shape.of(1, 1, 1, 2), 0.5f, 0, 0, 0.25f);
    TwixWriter writer = new TwixWriter(false, factors);
    for (int i = 0; i < 56; i++) {
      boolean central = Math.abs(i - 28) < 6;
      writer
          .at(LINE, i)
          .add(
              central ? RAW_DATA_CORRECTION : 0,
              central ? ArrayMath.multiply(line(i), gains) : line(i));
    }
    Scan scan = open(writer);
    if (factors.isEmpty()) {
      assertThatThrownBy(Recon.of(scan)::run).hasMessageContaining("correction factors");
    } else {
      assertThat(ArrayMath.nrmse(KSPACE, scan.kspace())).isLessThan(1e-6);
      assertThat(ArrayMath.nrmse(KSPACE, scan.kspaceAsCounted()))
          .as("as BART reads it")
          .isGreaterThan(0.5);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"sSpecPara.lVectorSize = 32", "tSequenceFileName = \"%SiemensSeq%\\svs_se\""})
  void spectroscopyIsRefused(String sign) throws IOException {
    Scan scan = open(new TwixWriter(false, sign).addAll(TwixWriter.SET, KSPACE));
    assertThatThrownBy(Recon.of(scan).method(Method.DIRECT)::run)
        .hasMessageContaining("spectroscopy");
  }
}

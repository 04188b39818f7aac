package io.github.bartj.raw;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Geometry;
import io.github.bartj.io.Geometry.Vector;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.SharedData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ShortBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BrukerTest {
  private static final int[] STEPS = {-4, 0, -3, 1, -2, 2, -1, 3};

  /** Two echoes of three interleaved slices, in trains of two lines, measured twice. */
  private static final String ACQP =
      """
      ##TITLE=Parameter List
      ##OWNER=Secret
      $$ /opt/PV6.0.1/data/Secret/1/acqp
      ##$ACQ_sw_version=( 65 )
      <PV 6.0.1>
      ##$ACQ_scan_name=( 64 )
      <Secret>
      ##$ACQ_dim=2
      ##$ACQ_size=( 2 )
      24 8
      ##$ACQ_jobs=( 1 )
      (24, 1, 0, 96, 64, 100, 0, 0)
      ##$ACQ_phase_factor=2
      ##$NI=6
      ##$NR=2
      ##$NSLICES=3
      ##$ACQ_obj_order=( 6 )
      0 1 4
      $$ @vis= ACQ_obj_order
      5 2 3
      ##$ACQ_read_offset=( 3 )
      @3*(0)
      ##$ACQ_phase1_offset=( 3 )
      @3*(4)
      ##$ACQ_slice_offset=( 3 )
      -2 1 4
      ##$BYTORDA=little
      ##$GO_block_size=Standard_KBlock_Format
      ##$GO_raw_data_format=GO_32BIT_SGN_INT
      ##END=
      """;

  private static final String METHOD =
      """
      ##TITLE=Parameter List
      ##$Method=<Bruker:MGE>
      ##$EchoAcqMode=allEchoes
      ##$PVM_NEchoImages=2
      ##$PVM_EncNReceivers=2
      ##$PVM_EncChanScaling=( 2 )
      1 0.5
      ##$PVM_EncMatrix=( 2 )
      12 8
      ##$PVM_Matrix=( 2 )
      6 8
      ##$PVM_AntiAlias=( 2 )
      2 1
      ##$PVM_Fov=( 2 )
      12 16
      ##$PVM_SliceThick=1
      ##$PVM_EncSteps1=( 8 )
      -4 0 -3 1 -2 2 -1 3
      ##$PVM_SPackArrNSlices=( 1 )
      3
      ##$PVM_SPackArrGradOrient=( 1, 3, 3 )
      1 0 0 0 1 0 0 0 1
      ##END=
      """;

  private static final ComplexArray KSPACE =
      ComplexArray.random(
          Shape.of(12, 8, 1, 2).with(Axis.ECHO, 2).with(Axis.TIME, 2).with(Axis.SLICE, 3), 1);

  @TempDir Path folder;

  private Path write(String data, String format, String order) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(96 * 1024);
    bytes.order(order.equals("big") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < 96; i++) {
      int object = new int[] {0, 1, 4, 5, 2, 3}[i / 2 % 6];
      int step = STEPS[i / 12 % 4 * 2 + i % 2];
      ComplexArray line =
          KSPACE
              .slice(Axis.PHASE1, step + 4)
              .slice(Axis.ECHO, object % 2)
              .slice(Axis.SLICE, object / 2)
              .slice(Axis.TIME, i / 48);
      // An offset of a quarter of the field turns each line a quarter further than the last.
      line = ArrayMath.scale(line.copy(), line, Complex.polar(2000, Math.PI / 2 * step));
      ArrayMath.scale(line.slice(Axis.COIL, 1), line.slice(Axis.COIL, 1), 2);
      for (float value : (object % 2 == 0 ? line : line.flip(Axis.READ)).toFloatArray()) {
        switch (format) {
          case "16BIT_SGN_INT" -> bytes.putShort((short) Math.round(value));
          case "32BIT_SGN_INT" -> bytes.putInt(Math.round(value));
          default -> bytes.putFloat(value);
        }
      }
      bytes.position(data.equals("fid") ? 1024 * (i + 1) : bytes.position());
    }
    Path scan = Files.createDirectories(folder.resolve("study/7"));
    Files.write(scan.resolve(data), Arrays.copyOf(bytes.array(), bytes.position()));
    Files.writeString(
        scan.resolve("acqp"), ACQP.replace("32BIT_SGN_INT", format).replace("little", order));
    Files.writeString(scan.resolve("method"), METHOD);
    return scan;
  }

  private Path write() throws IOException {
    return write("fid", "32BIT_SGN_INT", "little");
  }

  @ParameterizedTest
  @CsvSource({
    "fid, 32BIT_SGN_INT, little",
    "fid, 16BIT_SGN_INT, big",
    "rawdata.job0, 32BIT_FLOAT, little",
    "rawdata.job0, 32BIT_FLOAT, big",
    "rawdata.job0, 16BIT_SGN_INT, little"
  })
  void putsEachSampleInItsPlace(String data, String format, String order) throws IOException {
    Path scan = write(data, format, order);
    for (Path input : List.of(scan, scan.resolve(data))) {
      assertThat(ArrayMath.nrmse(ArrayMath.scale(KSPACE, 2000), Scan.open(input).kspace()))
          .isLessThan(3e-4);
    }
    assertThat(Scan.open(scan).matrix()).isEqualTo(Shape.of(6, 8));
    Geometry geometry = Scan.open(scan).geometry().orElseThrow();
    assertThat(geometry.position(3, 4, 2).plus(-1, new Vector(0, -4, 4)).length()).isLessThan(1e-9);
  }

  @Test
  void movieFramesThatAreNoEchoesComeAfterTheSlices() throws IOException {
    Path scan = write();
    String acqp = ACQP.replace("##END", "##$ACQ_n_echo_images=1\n##END");
    Files.writeString(
        scan.resolve("acqp"), acqp.replace("0 1 4", "0 3 2").replace("5 2 3", "5 1 4"));
    ComplexArray kspace = Scan.open(scan).kspace();
    assertThat(kspace.size(Axis.COEFFICIENT)).isEqualTo(2);
    ComplexArray expected = ArrayMath.scale(KSPACE.slice(Axis.ECHO, 0), 2000);
    assertThat(ArrayMath.nrmse(expected, kspace.slice(Axis.COEFFICIENT, 0))).isLessThan(3e-4);
  }

  @Test
  void aSlabsPointLiesWhereItsEncodingSays() throws IOException {
    Path scan = write();
    String acqp = ACQP.replace("dim=2", "dim=3").replace("24 8", "24 8 4").replace("NI=6", "NI=1");
    acqp = acqp.replace("NR=2", "NR=1").replace("SLICES=3", "SLICES=1").replace("@3*", "@1*");
    Files.writeString(
        scan.resolve("acqp"), acqp.replaceFirst("(?s)0 1 4.*?2 3", "0").replace("-2 1 4", "3"));
    String method =
        METHOD.replace("12 8", "12 8 4").replace("6 8", "6 8 4").replace("\n3\n", "\n1\n");
    method = method.replace("\n2 1\n", "\n2 1 1\n").replace("12 16", "12 16 12");
    String partitions =
        "##$PVM_EncSteps2=( 4 )\n0 -1 1 -2\n##$PVM_EffPhase2Offset=( 1 )\n-3\n##END";
    Files.writeString(scan.resolve("method"), method.replace("##END", partitions));
    // Constant samples are those of a point at the isocentre.
    ByteBuffer ones = ByteBuffer.allocate(32 * 1024).order(ByteOrder.LITTLE_ENDIAN);
    while (ones.hasRemaining()) {
      ones.putInt(1000);
    }
    Files.write(scan.resolve("fid"), ones.array());
    Recon.Result result = Recon.of(Scan.open(scan)).run();
    assertThat(result.image().shape()).isEqualTo(Shape.of(6, 8, 4));
    assertThat(result.image().get(3, 6, 1).abs())
        .isCloseTo(ArrayMath.norm(result.image()), within(1.0));
    assertThat(result.geometry().orElseThrow().position(3, 6, 1).length()).isLessThan(1e-9);
  }

  @Test
  void theCommandsTakeAScanOrAStudyAndNameNobody() throws IOException {
    Path scan = write();
    assertThat(Bartj.run("info", scan).requireSuccess().out())
        .contains("ParaVision 6.0.1", "96 image")
        .doesNotContain("Secret");
    Bartj.run("recon", scan, folder.resolve("one.nii")).requireSuccess();
    Path images = folder.resolve("images");
    Bartj.run("recon", scan.getParent(), images).requireSuccess();
    assertThat(images.resolve("7.nii")).hasSameBinaryContentAs(folder.resolve("one.nii"));
    assertThat(Bartj.run("recon", scan.getParent(), images).out()).contains("1 skipped");
    Files.writeString(scan.resolve("method"), METHOD.replace("1 0.5", "1 0.25"));
    assertThat(Bartj.run("recon", scan.getParent(), images).out()).contains("1 done");
  }

  @ParameterizedTest
  @CsvSource({
    "method, '<Bruker:MGE>', '<Bruker:UTE>\n##$NPro=8', method UTE",
    "acqp, 24 8, 192 1, method MGE",
    "acqp, '##END', '##$ACQ_spatial_phase_1=( 8 )\n-4 -3 -2 -1 0 1 2 3\n##END', method MGE",
    "acqp, '<PV 6.0.1>', '<PV-360.3.6>', ParaVision 360.3.6",
    "acqp, NR=2, NR=3, cut short",
    "acqp, 5 2 3, 5 2 2, ACQ_obj_order",
    "method, '##END=', '', cut short"
  })
  void refusesWithTheCause(String file, String from, String to, String cause) throws IOException {
    Path scan = write();
    Files.writeString(scan.resolve(file), Files.readString(scan.resolve(file)).replace(from, to));
    assertThatIOException().isThrownBy(() -> Scan.open(scan)).withMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"acqp", "method"})
  void damageIsRefusedOrHarmless(String name) throws IOException {
    Path file = write().resolve(name);
    String text = Files.readString(file);
    List<int[]> numbers =
        Pattern.compile("-?[\\d.]+|\\$\\w+")
            .matcher(text)
            .results()
            .map(one -> new int[] {one.start(), one.end()})
            .toList();
    List<String> others =
        List.of("0", "-1", "65535", "999999999", "1e300", "NaN", "Secret", "", "7");
    SplittableRandom random = new SplittableRandom(1);
    int refused = 0;
    for (int round = 0; round < 300; round++) {
      int[] at = numbers.get(random.nextInt(numbers.size()));
      String other = others.get(random.nextInt(others.size()));
      Files.writeString(file, text.substring(0, at[0]) + other + text.substring(at[1]));
      try {
        Scan scan = Scan.open(file.getParent());
        assertThat(scan.describe().toString()).doesNotContain("Secret");
        assertThat(Math.max(scan.nbytes(), 8 * scan.matrix().elements())).isLessThan(64 << 20);
        scan.kspace().close();
      } catch (IOException e) {
        assertThat(e).hasMessageContaining("study").hasMessageNotContaining("Secret");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(100);
  }

  /** Looks up each of the scanner's voxels in our image by its position alone. */
  @ParameterizedTest
  @CsvSource({"flash, 3", "rare, 15"})
  void measuredSlicesAreTheScannersAndLieWhereItsDo(String name, int slices) throws IOException {
    Path scan = SharedData.path("bruker/" + name);
    String stated = Files.readString(scan.resolve("pdata/1/visu_pars"));
    ShortBuffer theirs =
        ByteBuffer.wrap(Files.readAllBytes(scan.resolve("pdata/1/2dseq")))
            .order(ByteOrder.LITTLE_ENDIAN)
            .asShortBuffer();
    double voxel = numbers(stated, "Extent")[0] / 128;
    for (int slice = 0; slice < slices; slice++) {
      Recon.Result ours = Recon.of(Scan.open(scan).select(Axis.SLICE, slice)).run();
      Geometry grid = ours.geometry().orElseThrow();
      Vector corner = vector(stated, "Position", 3 * slice).plus(-1, grid.origin());
      Vector row = vector(stated, "Orientation", 9 * slice).times(voxel);
      Vector column = vector(stated, "Orientation", 9 * slice + 3).times(voxel);
      assertThat(corner.length()).isLessThan(1e-3);
      ComplexArray found =
          ComplexArray.generate(
              Shape.of(128, 128),
              at -> {
                Vector offset =
                    corner.plus(at[0], row).plus(at[1], column).times(1 / voxel / voxel);
                return ours.image()
                    .get(Math.round(offset.dot(grid.read())), Math.round(offset.dot(grid.phase())));
              });
      ComplexArray expected =
          ComplexArray.generate(found.shape(), _ -> new Complex(theirs.get(), 0));
      assertThat(Simulated.correlation(expected, found)).isGreaterThan(0.9999);
    }
  }

  private static double[] numbers(String stated, String name) {
    Matcher entry = Pattern.compile("##\\$VisuCore" + name + "=.*\\n([^#$]+)").matcher(stated);
    assertThat(entry.find()).isTrue();
    return Arrays.stream(entry.group(1).strip().split("\\s+"))
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  private static Vector vector(String stated, String name, int at) {
    double[] all = numbers(stated, name);
    return new Vector(all[at], all[at + 1], all[at + 2]);
  }
}

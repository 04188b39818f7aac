package io.github.bartj.raw.reader;

import io.github.bartj.io.Label;
import io.github.bartj.raw.reader.Readout.Kind;
import io.github.bartj.raw.source.Obstacle;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes numbers from the text before a twix measurement. It mixes lines such as {@code
 * sKSpace.lBaseResolution = 256} with blocks such as {@code <ParamLong."alRegridMode"> { 2 }}.
 */
final class TwixProtocol {
  private static final int LONGEST_VALUE = 400;
  private static final Pattern LINE_VALUE = Pattern.compile("\\h*=\\h*(\\S+)");
  private static final Pattern BLOCK_VALUE =
      Pattern.compile(
          "\\s*+\\{(?:\\s*+<\\w++>\\s*+(?:\"[^\"]*+\"|[^\\s}]++))*+\\s*+([-+.\\deE]++)");
  private static final Pattern BLOCK_TEXT = Pattern.compile("\\s*+\\{\\s*+\"((?:[^\"]|\"\")++)\"");
  private static final Pattern SOFTWARE = Pattern.compile("syngo MR [A-Z]{1,2}[0-9]{2}");
  private static final Pattern SPECTROSCOPY =
      Pattern.compile("(^|[^a-z])(svs|csi)([^a-z]|$)|[\\\\/]fid\"");

  /** The twelfth of the sequence's own parameters, where CMRR's has its multi-band factor. */
  private static final Pattern TWELFTH_VALUE =
      Pattern.compile("\\s*+\\{(?:\\s*+<\\w++>\\s*+\\S++)*+(?:\\s*+-?\\d++){11}\\s++(\\d++)");

  /**
   * Pulseq's interpreter puts its file's hash in the variant, at times with stray characters after.
   */
  private static final Pattern HASH = Pattern.compile("\\s*+\\{\\s*+\"(\\p{XDigit}{32})");

  private static final String BEGIN = "### ASCCONV BEGIN";
  private static final String END = "### ASCCONV END";
  private static final String SLICE = "sSliceArray.asSlice[0].";

  private static final int CARTESIAN = 1;
  private static final int TRAPEZOIDAL = 2;
  private static final int SINUSOIDAL = 4;
  private static final int SEPARATE_REFERENCE = 4;

  /** The field of view that Pulseq's interpreter shows until somebody sets another. */
  private static final List<Double> PULSEQ_DEFAULT_FIELD = List.of(350.0, 263.0);

  private final String text;

  /** The blocks of lines, which are a small part of the text. */
  private final String lines;

  private TwixProtocol(String text) {
    this.text = text;
    StringBuilder blocks = new StringBuilder();
    for (int at = text.indexOf(BEGIN); at >= 0; at = text.indexOf(BEGIN, at)) {
      int end = text.indexOf(END, at);
      blocks.append(text, at, end < 0 ? text.length() : end);
      at = end < 0 ? text.length() : end;
    }
    this.lines = blocks.isEmpty() ? text : blocks.toString();
  }

  static void describe(String text, List<Readout> readouts, Protocol protocol) {
    TwixProtocol header = new TwixProtocol(text);
    header.noteFacts(protocol);
    List<Readout> image = readouts.stream().filter(one -> one.use() == Kind.IMAGE).toList();
    if (image.isEmpty()) {
      return;
    }
    int samples = Census.usual(image, Readout::samples);
    // Pulseq's interpreter plays a sequence that need not resemble the protocol around it.
    protocol.signature = value(text, ".\"tSequenceVariant\">", HASH).toLowerCase(Locale.ROOT);
    protocol.pulseq = header.sequence().contains("pulseq") || !protocol.signature.isEmpty();
    if (!protocol.pulseq || header.matches(samples, image)) {
      header.describeSpace(samples, protocol);
    } else {
      protocol.facts.put("protocol", "does not describe this Pulseq sequence, and is not used");
      readouts.forEach(readout -> Arrays.fill(readout.centre(), 1, 3, (char) 0));
    }
    protocol.cartesian = header.number("sKSpace.ucTrajectory") <= CARTESIAN;
    protocol.separateCalibration = header.number("sPat.ucRefScanMode") == SEPARATE_REFERENCE;
    header.describeRamps(protocol);
    header.describeExamination(protocol);
    protocol.fromSiemens = true;
    protocol.slices = protocol.pulseq ? 0 : Protocol.size(header.number("sSliceArray.lSize"));
    protocol.moveTable(header.table("Sag"), header.table("Cor"), header.table("Tra"));
    if (header.isMultiband(image.stream().anyMatch(Readout::reversed) && !protocol.pulseq)) {
      protocol.obstacles.add(Multiband.DECLARED);
    }
    if (!protocol.pulseq && header.isSpectroscopy(samples)) {
      protocol.obstacles.add(
          Obstacle.of(
              "the scan is spectroscopy, whose readouts run in time and not through k-space;"
                  + " convert it instead"));
    }
  }

  private String sequence() {
    return line("tSequenceFileName").toLowerCase(Locale.ROOT);
  }

  /** Two names stand for one offset, and some versions leave either out. */
  private double table(String direction) {
    for (String name : List.of("lScanRegionPos" + direction, "lGlobalTablePos" + direction)) {
      double offset = lineOrBlock(name);
      if (offset != 0) {
        return offset;
      }
    }
    return 0;
  }

  /** Sequences other than echo-planar ones keep other things among their own parameters. */
  private boolean isMultiband(boolean echoPlanar) {
    double own =
        Math.max(
            number("alICEProgramPara[11]"),
            Protocol.number(value(text, ".\"alICEProgramPara\">", TWELFTH_VALUE)));
    return number("sSliceAcceleration.lMultiBandFactor") > 1
        || ((echoPlanar || sequence().contains("cmrr_mb"))
            && own > 1
            && own <= Multiband.MOST_SLICES);
  }

  private boolean isSpectroscopy(int samples) {
    double points = Math.max(number("sSpecPara.lVectorSize"), block("lVectorSize"));
    return SPECTROSCOPY.matcher(sequence()).find()
        || (points > 0 && samples >= points && samples > 2 * number("sKSpace.lBaseResolution"));
  }

  private boolean matches(int samples, List<Readout> image) {
    double lines = number("sKSpace.lPhaseEncodingLines");
    int last = Sorter.values(image, Readout.LINE).getLast();
    List<Double> field = List.of(number(SLICE + "dReadoutFOV"), number(SLICE + "dPhaseFOV"));
    return samples == Math.round(number("sKSpace.lBaseResolution") * oversampling(samples))
        && last < lines
        && last >= 0.9 * lines - 1
        && !field.equals(PULSEQ_DEFAULT_FIELD);
  }

  private double oversampling(int samples) {
    double factor = block("flReadoutOSFactor");
    return factor >= 1 ? factor : samples > number("sKSpace.lBaseResolution") ? 2 : 1;
  }

  private void describeSpace(int samples, Protocol protocol) {
    double base = number("sKSpace.lBaseResolution");
    double[] field = protocol.field;
    field[0] = Protocol.length(number(SLICE + "dReadoutFOV"));
    field[1] = Protocol.length(number(SLICE + "dPhaseFOV"));
    field[2] = Protocol.length(number(SLICE + "dThickness"));
    boolean volume = number("sKSpace.ucDimension") == 4;
    protocol.matrix[0] = Protocol.size(base);
    protocol.matrix[1] = Protocol.size(base * field[1] / field[0]);
    protocol.matrix[2] = volume ? Protocol.size(number("sKSpace.lImagesPerSlab")) : 1;
    protocol.encoded[0] = Protocol.size(base * oversampling(samples));
    protocol.encoded[1] = Protocol.size(number("sKSpace.lPhaseEncodingLines"));
    protocol.encoded[2] = volume ? Protocol.size(number("sKSpace.lPartitions")) : 1;
    double phase =
        Math.max(number("sKSpace.dPhaseOversamplingForDialog"), block("phaseOversampling"));
    double slice = volume ? number("sKSpace.dSliceOversamplingForDialog") : 0;
    protocol.encodedField[0] = Protocol.length(field[0] * oversampling(samples));
    protocol.encodedField[1] = Protocol.length(field[1] * (1 + phase));
    protocol.encodedField[2] = Protocol.length(field[2] * (1 + slice));
  }

  private void describeRamps(Protocol protocol) {
    double mode = block("alRegridMode");
    if (mode != TRAPEZOIDAL && mode != SINUSOIDAL) {
      return;
    }
    protocol.sampleOnRamps(
        block("alRegridRampupTime"),
        block("alRegridFlattopTime"),
        block("alRegridDelaySamplesTime"),
        block("aflRegridADCDuration"),
        mode == SINUSOIDAL);
  }

  private void noteFacts(Protocol protocol) {
    Matcher software = SOFTWARE.matcher(text);
    int first = text.indexOf("syngo MR ");
    if (first >= 0 && software.find(first)) {
      protocol.facts.put("software", software.group());
    }
    protocol.noteIfPlausible("field", number("sProtConsistencyInfo.flNominalB0"), 30, "T");
    protocol.noteIfPlausible("TR", number("alTR[0]") / 1000, 1e6, "ms");
    protocol.noteIfPlausible("TE", number("alTE[0]") / 1000, 1e5, "ms");
  }

  private void describeExamination(Protocol protocol) {
    Examination examination = protocol.examination;
    if (!protocol.pulseq) {
      examination.time(
          number("alTR[0]") / 1000,
          echo -> number("alTE[" + echo + "]") / 1000,
          number("adFlipAngleDegree[0]"));
    }
    examination.field(number("sProtConsistencyInfo.flNominalB0"));
    examination.name(Label.PATIENT_NAME, quoted("tPatientName"));
    examination.name(Label.PATIENT_ID, quoted("PatientID"));
    examination.name(Label.PATIENT_BIRTH_DATE, quoted("PatientBirthDay"));
    examination.name(Label.FRAME_OF_REFERENCE_UID, quoted("FrameOfReference"));
  }

  private String quoted(String name) {
    return value(text, ".\"" + name + "\">", BLOCK_TEXT).replace("\"\"", "\"");
  }

  /** The protocol leaves out whatever is 0. */
  private double number(String key) {
    return Protocol.number(line(key));
  }

  private double lineOrBlock(String name) {
    double value = number(name);
    return value != 0 ? value : block(name);
  }

  private String line(String key) {
    return value(lines, "\n" + key, LINE_VALUE);
  }

  private double block(String name) {
    return Protocol.number(value(text, ".\"" + name + "\">", BLOCK_VALUE));
  }

  /** The first value that follows an occurrence of the key. */
  private static String value(String text, String key, Pattern pattern) {
    Matcher matcher = pattern.matcher(text);
    for (int at = text.indexOf(key); at >= 0; at = text.indexOf(key, at + 1)) {
      int from = at + key.length();
      if (matcher.region(from, Math.min(text.length(), from + LONGEST_VALUE)).lookingAt()) {
        return matcher.group(1);
      }
    }
    return "";
  }
}

package io.github.bartj.raw.reader;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bartj.internal.files.Hdf5;
import io.github.bartj.internal.files.InputFile;
import io.github.bartj.io.Label;
import io.jhdf.api.Dataset;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** The XML header of MRD and fastMRI files. Nothing in it is validated beyond what is used. */
final class MrdHeader {
  private static final List<String> COMPONENTS = List.of("x", "y", "z");

  /** Stylesheets for Siemens' converter put the factor among the user's parameters. */
  private static final Pattern MULTIBAND =
      Pattern.compile("(?i).*(multi_?band|slice_?accel\\w*|^mb|^sms)_?(factor)?");

  private static final Map<Label, String> LABELS =
      Map.of(
          Label.PATIENT_NAME, "subjectInformation/patientName",
          Label.PATIENT_ID, "subjectInformation/patientID",
          Label.PATIENT_BIRTH_DATE, "subjectInformation/patientBirthdate",
          Label.PATIENT_SEX, "subjectInformation/patientGender",
          Label.STUDY_UID, "studyInformation/studyInstanceUID",
          Label.STUDY_ID, "studyInformation/studyID",
          Label.STUDY_DATE, "studyInformation/studyDate",
          Label.STUDY_TIME, "studyInformation/studyTime",
          Label.ACCESSION_NUMBER, "studyInformation/accessionNumber",
          Label.FRAME_OF_REFERENCE_UID, "measurementInformation/frameOfReferenceUID");

  /** What XML's dates and times have, and DICOM's have not. */
  private static final String SEPARATORS_AND_ZONE = "(Z|[-+][0-9]{2}:[0-9]{2})$|[-:]";

  private final Node root;
  private final List<Node> encodings;

  MrdHeader(Hdf5 file, @Nullable Dataset dataset) throws IOException {
    InputFile input = file.input();
    String xml = dataset == null ? "<none/>" : read(file, dataset);
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      DocumentBuilder parser = factory.newDocumentBuilder();
      parser.setErrorHandler(new DefaultHandler());
      // Writers pad the text with zeros, and some start it with a byte-order mark.
      String text = xml.substring(Math.max(0, xml.indexOf('<'))).trim();
      root = parser.parse(new InputSource(new StringReader(text))).getDocumentElement();
    } catch (SAXException | ParserConfigurationException e) {
      // The parser's message may quote the header, and with it the patient's name.
      String where = e instanceof SAXParseException at ? " at line " + at.getLineNumber() : "";
      throw input.failure("is damaged: its XML header is not well-formed" + where);
    }
    encodings = children(root, "encoding");
  }

  /** MRD's writers store UTF-8 in strings that they call ASCII, and jHDF would believe them. */
  private static String read(Hdf5 file, Dataset dataset) throws IOException {
    boolean inHeap = dataset.isVariableLength();
    if (dataset.getJavaType() != String.class || dataset.getSize() != 1) {
      throw file.input().failure("its XML header is not one string");
    }
    StringBuilder xml = new StringBuilder();
    file.visit(
        dataset,
        0,
        1,
        (_, stored) -> {
          ByteBuffer bytes = stored.slice().order(LITTLE_ENDIAN);
          if (inHeap) {
            int count = bytes.getInt(0);
            long at = new GlobalHeap(file).locate(bytes, 0, count);
            bytes = file.input().read(at, count, "the XML header");
          }
          xml.append(UTF_8.decode(bytes));
        });
    return xml.toString();
  }

  boolean isFromSiemens() {
    String vendor = text(root, "acquisitionSystemInformation/systemVendor");
    return vendor.toLowerCase(Locale.ROOT).contains("siemens");
  }

  /** The line and the partition at the centre of an encoding's k-space. */
  char[] centre(int encoding) {
    char[] centre = new char[2];
    for (int step = 1; step <= 2 && encoding < encodings.size(); step++) {
      String path = "encodingLimits/kspace_encoding_step_" + step + "/center";
      centre[step - 1] = (char) Protocol.size(number(encodings.get(encoding), path));
    }
    return centre;
  }

  /** How many coils the system had, or 0. */
  int coils() {
    return (int) Protocol.size(number(root, "acquisitionSystemInformation/receiverChannels"));
  }

  /** The length of an encoding's readouts, or 0. */
  int samples(int encoding) {
    return encoding < encodings.size()
        ? (int) Protocol.size(number(encodings.get(encoding), "encodedSpace/matrixSize/x"))
        : 0;
  }

  void describe(int number, Protocol protocol) {
    String system = "acquisitionSystemInformation/";
    protocol.noteIfPlausible("field", number(root, system + "systemFieldStrength_T"), 30, "T");
    protocol.noteIfPlausible("TR", number(root, "sequenceParameters/TR"), 1e6, "ms");
    protocol.noteIfPlausible("TE", number(root, "sequenceParameters/TE"), 1e5, "ms");
    protocol.fromSiemens = isFromSiemens();
    describe(protocol.examination);
    String table = "measurementInformation/relativeTablePosition/";
    protocol.moveTable(
        number(root, table + "x"), number(root, table + "y"), number(root, table + "z"));
    if (number >= encodings.size()) {
      return;
    }
    Node encoding = encodings.get(number);
    for (int axis = 0; axis < 3; axis++) {
      String size = "Space/matrixSize/" + COMPONENTS.get(axis);
      String field = "Space/fieldOfView_mm/" + COMPONENTS.get(axis);
      protocol.encoded[axis] = Protocol.size(number(encoding, "encoded" + size));
      protocol.matrix[axis] = Protocol.size(number(encoding, "recon" + size));
      protocol.encodedField[axis] = Protocol.length(number(encoding, "encoded" + field));
      protocol.field[axis] = Protocol.length(number(encoding, "recon" + field));
    }
    String trajectory = text(encoding, "trajectory").toLowerCase(Locale.ROOT);
    protocol.cartesian = Set.of("", "cartesian", "epi").contains(trajectory);
    protocol.separateCalibration =
        Set.of("separate", "external").contains(text(encoding, "parallelImaging/calibrationMode"));
    protocol.slices = Protocol.size(number(encoding, "encodingLimits/slice/maximum") + 1);
    if (number(encoding, "parallelImaging/multiband/multiband_factor") > 1
        || parameter(children(root, "userParameters"), MULTIBAND.asMatchPredicate()) > 1) {
      protocol.obstacles.add(Multiband.DECLARED);
    }
  }

  private void describe(Examination examination) {
    List<Node> echoes =
        children(root, "sequenceParameters").stream()
            .flatMap(all -> children(all, "TE").stream())
            .toList();
    examination.time(
        number(root, "sequenceParameters/TR"),
        echo ->
            echo < echoes.size() ? Protocol.number(echoes.get(echo).getTextContent().strip()) : 0,
        number(root, "sequenceParameters/flipAngle_deg"));
    examination.field(number(root, "acquisitionSystemInformation/systemFieldStrength_T"));
    LABELS.forEach(
        (label, path) -> {
          String text = text(root, path);
          boolean moment = path.matches("(?i).*(date|time)");
          examination.name(label, moment ? text.replaceAll(SEPARATORS_AND_ZONE, "") : text);
        });
  }

  /** For echo-planar readouts, whose trajectory Siemens' converter may call Cartesian. */
  void describeRamps(int number, Protocol protocol) {
    List<Node> lists =
        number < encodings.size()
            ? children(encodings.get(number), "trajectoryDescription")
            : List.of();
    double ramp = parameter(lists, "rampUpTime"::equals);
    double duration =
        parameter(lists, "numSamples"::equals) * parameter(lists, "dwellTime"::equals);
    if (ramp > 0 && duration > 0) {
      protocol.sampleOnRamps(
          ramp,
          parameter(lists, "flatTopTime"::equals),
          parameter(lists, "acqDelayTime"::equals),
          duration,
          false);
    }
  }

  private static double parameter(List<Node> lists, Predicate<String> name) {
    for (Node list : lists) {
      for (String type : List.of("userParameterLong", "userParameterDouble")) {
        for (Node parameter : children(list, type)) {
          if (name.test(text(parameter, "name"))) {
            return number(parameter, "value");
          }
        }
      }
    }
    return 0;
  }

  private static double number(Node parent, String path) {
    return Protocol.number(text(parent, path));
  }

  private static String text(Node parent, String path) {
    Node node = parent;
    for (String name : path.split("/", -1)) {
      List<Node> found = children(node, name);
      if (found.isEmpty()) {
        return "";
      }
      node = found.getFirst();
    }
    return node.getTextContent().strip();
  }

  private static List<Node> children(Node parent, String name) {
    List<Node> found = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNextSibling()) {
      if (name.equals(child.getLocalName())) {
        found.add(child);
      }
    }
    return found;
  }
}

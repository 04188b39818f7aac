package io.github.bartj.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;

/** A piece of text in the header of DICOM and MRD images. Each has the form that DICOM gives it. */
public enum Label {
  /** What a viewer lists the series as. */
  DESCRIPTION("SeriesDescription", 0x0008_103e, Form.LINE),
  /** Free text, which may have several lines. */
  COMMENT("ImageComments", 0x0020_4000, Form.TEXT),
  /** The series' place in its study. */
  SERIES_NUMBER("SeriesNumber", 0x0020_0011, Form.NUMBER),
  /** As {@code Family^Given}. */
  PATIENT_NAME("PatientName", 0x0010_0010, Form.NAME),
  /** The patient's number or pseudonym. */
  PATIENT_ID("PatientID", 0x0010_0020, Form.LINE),
  /** As {@code YYYYMMDD}. */
  PATIENT_BIRTH_DATE("PatientBirthDate", 0x0010_0030, Form.DATE),
  /** M, F or O. */
  PATIENT_SEX("PatientSex", 0x0010_0040, Form.SEX),
  /** Series that share it are one study. By default it is new. */
  STUDY_UID("StudyInstanceUID", 0x0020_000d, Form.UID),
  /** The study's short name. */
  STUDY_ID("StudyID", 0x0020_0010, Form.WORD),
  /** As {@code YYYYMMDD}. */
  STUDY_DATE("StudyDate", 0x0008_0020, Form.DATE),
  /** As {@code HHMMSS}. */
  STUDY_TIME("StudyTime", 0x0008_0030, Form.TIME),
  /** What a viewer lists the study as. */
  STUDY_DESCRIPTION("StudyDescription", 0x0008_1030, Form.LINE),
  /** The number of the examination's order. */
  ACCESSION_NUMBER("AccessionNumber", 0x0008_0050, Form.WORD),
  /** Viewers relate the positions of series that share it. By default it is new. */
  FRAME_OF_REFERENCE_UID("FrameOfReferenceUID", 0x0020_0052, Form.UID);

  /** DICOM's value representations. A backslash would divide most of them into several values. */
  private enum Form {
    WORD("SH", 16, "[^\\\\\\p{Cc}]*", "one line without a backslash"),
    LINE("LO", 64, "[^\\\\\\p{Cc}]*", "one line without a backslash"),
    NAME("PN", 64, "[^\\\\\\p{Cc}=^]*(\\^[^\\\\\\p{Cc}=^]*){0,4}", "a name such as Family^Given"),
    TEXT("LT", 10240, "[\\P{Cc}\\r\\n]*", "text without control characters"),
    NUMBER("IS", 9, "[0-9]+", "a whole number"),
    DATE("DA", 8, "[0-9]{8}", "a date as YYYYMMDD"),
    TIME("TM", 13, "([01][0-9]|2[0-3])([0-5][0-9]){2}(\\.[0-9]+)?", "a time as HHMMSS"),
    SEX("CS", 1, "[MFO]", "M, F or O"),
    UID("UI", 64, "[012](\\.(0|[1-9][0-9]*))+", "a UID such as 2.25.1234");

    private final String code;
    private final int mostBytes;
    private final String pattern;
    private final String described;

    Form(String code, int mostBytes, String pattern, String described) {
      this.code = code;
      this.mostBytes = mostBytes;
      this.pattern = pattern;
      this.described = described;
    }
  }

  private final String keyword;
  private final int tag;
  private final Form form;

  Label(String keyword, int tag, Form form) {
    this.keyword = keyword;
    this.tag = tag;
    this.form = form;
  }

  /** Returns the name as the command line spells it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns whether a header can hold this text here, unchanged. */
  public boolean accepts(String text) {
    return text.getBytes(UTF_8).length <= form.mostBytes
        && text.matches(form.pattern)
        // Half a surrogate pair has no UTF-8, and XML forbids the last two characters of a plane.
        && !text.matches("(?s).*[\\p{Cs}\\x{fffe}\\x{ffff}].*")
        && (form != Form.DATE || isDate(text));
  }

  /** The message leaves the text out, since it may name the patient. */
  void require(String text) {
    if (!accepts(text)) {
      throw new IllegalArgumentException(
          "the label %s must be %s, of at most %d bytes in UTF-8"
              .formatted(label(), form.described, form.mostBytes));
    }
  }

  String keyword() {
    return keyword;
  }

  int tag() {
    return tag;
  }

  String representation() {
    return form.code;
  }

  private static boolean isDate(String text) {
    try {
      return LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE).getYear() >= 1000;
    } catch (DateTimeParseException e) {
      return false;
    }
  }
}

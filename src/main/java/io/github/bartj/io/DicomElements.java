package io.github.bartj.io;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A DICOM data set in the transfer syntax Explicit VR Little Endian (PS3.5, section 7.1.2). */
final class DicomElements {
  /** With a sign, a point and an exponent, these fit into a decimal string. */
  private static final MathContext DIGITS = new MathContext(9);

  private static final int MOST_DECIMAL_CHARACTERS = 16;

  /** Encoded elements by tag. No group here reaches 0x8000, so the signed order is DICOM's. */
  private final Map<Integer, byte[]> elements = new TreeMap<>();

  DicomElements copy() {
    DicomElements copy = new DicomElements();
    copy.elements.putAll(elements);
    return copy;
  }

  DicomElements text(int tag, String representation, String text) {
    byte[] value = text.getBytes(UTF_8);
    byte[] even = Arrays.copyOf(value, value.length + value.length % 2);
    if (even.length > value.length && !representation.equals("UI")) {
      even[value.length] = ' ';
    }
    return bytes(tag, representation, even);
  }

  DicomElements decimals(int tag, double... values) {
    return text(
        tag,
        "DS",
        Arrays.stream(values).mapToObj(DicomElements::decimal).collect(Collectors.joining("\\")));
  }

  /** A positive number, or an empty element for one that is unknown. */
  DicomElements decimalOrEmpty(int tag, double value) {
    return value > 0 ? decimals(tag, value) : decimals(tag);
  }

  DicomElements integer(int tag, long value) {
    return text(tag, "IS", Long.toString(value));
  }

  DicomElements unsignedShort(int tag, int value) {
    return bytes(tag, "US", new byte[] {(byte) value, (byte) (value >> 8)});
  }

  DicomElements unsignedLong(int tag, int value) {
    return bytes(tag, "UL", ByteBuffer.allocate(4).order(LITTLE_ENDIAN).putInt(value).array());
  }

  DicomElements bytes(int tag, String representation, byte[] value) {
    boolean wide = representation.startsWith("O");
    ByteBuffer element = ByteBuffer.allocate((wide ? 12 : 8) + value.length).order(LITTLE_ENDIAN);
    element.putShort((short) (tag >>> 16)).putShort((short) tag);
    element.put(representation.getBytes(US_ASCII));
    if (wide) {
      element.putShort((short) 0).putInt(value.length);
    } else {
      element.putShort((short) value.length);
    }
    element.put(value);
    elements.put(tag, element.array());
    return this;
  }

  byte[] encode() {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    elements.values().forEach(all::writeBytes);
    return all.toByteArray();
  }

  static String decimal(double value) {
    BigDecimal rounded = new BigDecimal(value).round(DIGITS).stripTrailingZeros();
    String plain = rounded.toPlainString();
    return plain.length() <= MOST_DECIMAL_CHARACTERS
        ? plain
        : String.format(Locale.ROOT, "%.8E", value);
  }
}

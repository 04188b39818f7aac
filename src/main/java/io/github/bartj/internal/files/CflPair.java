package io.github.bartj.internal.files;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * The two files of an array in BART's format. BART adds {@code .cfl} and {@code .hdr} to a stem;
 * people also name either file, and some file systems have left their extensions in capitals.
 */
public record CflPair(Path data, Path header) {
  private static final String DATA = ".cfl";
  private static final String HEADER = ".hdr";

  public static final List<String> EXTENSIONS = List.of(DATA, HEADER);

  /** The files that BART uses for a name, whatever it ends in. */
  public static CflPair ofStem(String stem) {
    return new CflPair(Path.of(stem + DATA), Path.of(stem + HEADER));
  }

  /** The files to read for a stem or for the name of either. They need not exist. */
  public static CflPair toRead(Path name) {
    String text = name.toString();
    if (!hasExtension(name) || (!Files.exists(name) && isStem(name))) {
      return isStem(name) ? ofStem(text) : found(text, DATA, HEADER);
    }
    String stem = stem(name);
    String given = text.substring(stem.length());
    boolean capitals = Character.isUpperCase(given.charAt(1));
    String data = capitals ? upper(DATA) : DATA;
    String header = capitals ? upper(HEADER) : HEADER;
    return given.equalsIgnoreCase(DATA) ? found(stem, given, header) : found(stem, data, given);
  }

  /** The files to write. Their extensions are BART's, unless the name is that of an old file. */
  public static CflPair toWrite(Path name) {
    boolean exact = name.toString().endsWith(DATA) || name.toString().endsWith(HEADER);
    return !exact && hasExtension(name) && Files.exists(name) ? toRead(name) : ofStem(stem(name));
  }

  /** Whether a name ends in either extension, in any case. */
  public static boolean hasExtension(Path name) {
    String lower = name.toString().toLowerCase(Locale.ROOT);
    return lower.endsWith(DATA) || lower.endsWith(HEADER);
  }

  /** Whether BART would find a header for exactly this name. */
  public static boolean isStem(Path name) {
    return Files.exists(Path.of(name + HEADER));
  }

  /** The name without the extension of either file. */
  public static String stem(Path name) {
    String text = name.toString();
    return hasExtension(name) ? text.substring(0, text.length() - DATA.length()) : text;
  }

  /** Whether BART finds these very files by their stem. */
  public boolean hasBartsNames() {
    return equals(ofStem(stem(data)));
  }

  public List<Path> files() {
    return List.of(data, header);
  }

  private static CflPair found(String stem, String data, String header) {
    return new CflPair(found(stem, data), found(stem, header));
  }

  private static Path found(String stem, String preferred) {
    for (String extension :
        List.of(preferred, preferred.toLowerCase(Locale.ROOT), upper(preferred))) {
      if (Files.exists(Path.of(stem + extension))) {
        return Path.of(stem + extension);
      }
    }
    return Path.of(stem + preferred);
  }

  private static String upper(String extension) {
    return extension.toUpperCase(Locale.ROOT);
  }
}

package io.github.bartj.cli.recon;

import io.github.bartj.cli.support.Failures;
import io.github.bartj.internal.files.CflPair;
import io.github.bartj.raw.reader.ScanFormats;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The scans in a folder and below it. */
public final class ScanSearch extends SimpleFileVisitor<Path> {
  /** The extensions of k-space. Those of images are left out, since images often lie beside it. */
  private static final Pattern SCAN =
      Pattern.compile("(?is)(.+)\\.(dat|h5|mrd|cfl|hdr|ra|npy|mat)");

  private final Path root;
  private final Path outputs;
  private final Set<Path> aids;
  private final SortedMap<Path, String> found = new TreeMap<>();

  private ScanSearch(Path root, Path outputs, List<Variant> variants) {
    this.root = root;
    this.outputs = outputs;
    aids =
        Set.copyOf(
            ImageRecord.withPairs(
                variants.stream()
                    .flatMap(variant -> variant.options().files().stream())
                    .distinct()
                    .toList()));
  }

  /**
   * Leaves out hidden files, the output folder, the images of earlier runs, and the files that
   * options name.
   *
   * @return each scan with an empty text, and each place that cannot be searched with the reason
   */
  public static SortedMap<Path, String> below(Path root, Path outputs, List<Variant> variants)
      throws IOException {
    ScanSearch search = new ScanSearch(root, outputs, variants);
    Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, search);
    if (search.found.isEmpty()) {
      throw new IOException(
          root
              + ": holds no scan in a .dat, .h5, .mrd, .cfl, .ra, .npy or .mat file, or in a Bruker folder");
    }
    return search.found;
  }

  /** Whether it is a folder to search, and not a scan that is a folder, as Bruker's are. */
  public static boolean takes(Path input) {
    return Files.isDirectory(input) && !ScanFormats.isScanFolder(input);
  }

  /** A scan's path without its extension. */
  public static String stem(Path scan) {
    return SCAN.matcher(scan.toString()).replaceFirst("$1");
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
    if (isLeftOut(folder)) {
      return FileVisitResult.SKIP_SUBTREE;
    }
    if (takes(folder)) {
      return FileVisitResult.CONTINUE;
    }
    found.put(folder, "");
    return FileVisitResult.SKIP_SUBTREE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
    if (!isLeftOut(file) && SCAN.matcher(file.toString()).matches()) {
      Path scan = CflPair.hasExtension(file) ? CflPair.toRead(file).data() : file;
      if (!ImageRecord.isKeptOf(scan)) {
        found.put(scan, "");
      }
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path place, IOException failure) {
    if (!isLeftOut(place)) {
      found.put(
          place,
          failure instanceof FileSystemLoopException
              ? "is a link to a folder that holds it"
              : Failures.describe(failure).orElseThrow());
    }
    return FileVisitResult.CONTINUE;
  }

  private boolean isLeftOut(Path place) {
    return !place.equals(root)
        && (place.equals(outputs)
            || aids.contains(place)
            || String.valueOf(place.getFileName()).startsWith("."));
  }
}

package io.github.bartj.internal.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The native files in the jar, named by a hash of their sources. */
record Bundle(String buildId, List<String> files) {
  private static final String RESOURCES = "linux-x86-64/";
  private static final int BUILDS_KEPT = 12;

  static Bundle ofThisJar() {
    try (InputStream in = open("contents")) {
      List<String> lines = List.of(new String(in.readAllBytes(), UTF_8).split("\n"));
      return new Bundle(lines.getFirst(), lines.subList(1, lines.size()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns this build's folder in a cache, after adding the files that it lacks. Each appears
   * under its name only when it is whole, so any number of processes may do this at once.
   */
  Path unpackInto(Path cache) throws IOException {
    Path folder = cache.resolve(buildId);
    boolean unpacked = false;
    for (String file : files) {
      if (!Files.exists(folder.resolve(file))) {
        unpack(file, folder.resolve(file));
        unpacked = true;
      }
    }
    if (unpacked) {
      deleteOldBuilds(cache);
    }
    return folder;
  }

  private static void unpack(String resource, Path target) throws IOException {
    Path draft = Files.createTempFile(Files.createDirectories(target.getParent()), ".", null);
    try (InputStream in = open(resource);
        var out = new FileOutputStream(draft.toFile())) {
      in.transferTo(out);
      out.getFD().sync();
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static void deleteOldBuilds(Path cache) {
    try (Stream<Path> builds = Files.list(cache)) {
      Comparator<Path> oldestFirst = Comparator.comparingLong(path -> path.toFile().lastModified());
      for (Path old : builds.sorted(oldestFirst.reversed()).skip(BUILDS_KEPT).toList()) {
        try (Stream<Path> tree = Files.walk(old)) {
          for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
            Files.deleteIfExists(path);
          }
        }
      }
    } catch (IOException | UncheckedIOException e) {
      System.getLogger(Bundle.class.getName())
          .log(System.Logger.Level.DEBUG, "cannot tidy " + cache, e);
    }
  }

  private static InputStream open(String resource) throws IOException {
    InputStream in = Bundle.class.getResourceAsStream(RESOURCES + resource);
    if (in == null) {
      throw new IOException("the jar lacks its native file " + resource);
    }
    return in;
  }
}

package io.github.bartj.internal.core;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Folders that only this user can write to, so that nobody else can plant a library there. */
final class PrivateCache {
  private static final int WRITABLE_BY_OTHERS = 0b000_010_010;

  private PrivateCache() {}

  /** The places to try, best first. A read-only or noexec one is passed over by the caller. */
  static List<Path> candidates() {
    List<Path> places = new ArrayList<>();
    String chosen = System.getenv("BARTJ_CACHE");
    add(places, chosen == null || chosen.isEmpty() ? null : absolute(chosen), "unpacked");
    add(places, System.getenv("XDG_CACHE_HOME"), "bartj/unpacked");
    add(places, System.getenv("HOME"), ".cache/bartj/unpacked");
    add(places, System.getProperty("user.home"), ".cache/bartj/unpacked");
    String shared = "bartj-" + System.getProperty("user.name");
    add(places, System.getProperty("java.io.tmpdir"), shared);
    add(places, "/var/tmp", shared);
    add(places, "/dev/shm", shared);
    return places;
  }

  /** Creates the folder if need be, and refuses one that another user controls. */
  static Path open(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder.getParent());
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    Object user = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
    Object owner = Files.getAttribute(folder, "unix:uid", LinkOption.NOFOLLOW_LINKS);
    int mode = (int) Files.getAttribute(folder, "unix:mode");
    if (!user.equals(owner) || (mode & WRITABLE_BY_OTHERS) != 0) {
      throw new IOException("other users can write to it");
    }
    return folder;
  }

  private static String absolute(String path) {
    return Path.of(path).toAbsolutePath().toString();
  }

  private static void add(List<Path> places, @Nullable String base, String name) {
    if (base != null && base.startsWith("/") && !places.contains(Path.of(base, name))) {
      places.add(Path.of(base, name));
    }
  }
}

package io.github.bartj.internal.backend;

import io.github.bartj.internal.SimdLevel;
import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** The folders in which users have their numerical libraries. */
public final class SearchPath {
  /** Stands for wherever the system's loader looks. */
  static final String LOADER = "";

  private static final String FINUFFT = "libfinufft.so";

  private SearchPath() {}

  public static List<String> folders() {
    List<String> folders = new ArrayList<>();
    String given = variable("BARTJ_LIBRARY_PATH");
    if (!given.isEmpty()) {
      for (String folder : given.split(":", -1)) {
        folders.add(folder.isEmpty() ? LOADER : new File(folder).getAbsolutePath());
      }
      return folders;
    }
    folders.add(cacheFolder() + "/env/lib");
    // Python's bridge names its environment, in which pip and conda put MKL and FINUFFT.
    String prefix = System.getProperty("bartj.prefix", "");
    if (!prefix.isEmpty()) {
      folders.add(prefix + "/lib");
    }
    addBelow(folders, "CONDA_PREFIX", "/lib");
    addBelow(folders, "MKLROOT", "/lib");
    addBelow(folders, "MKLROOT", "/lib/intel64");
    folders.add(LOADER);
    return folders;
  }

  /** The file that a choice of FINUFFT stands for: in a folder, the newest build up to a level. */
  static String finufft(String choice, SimdLevel level) {
    File given = new File(choice).getAbsoluteFile();
    if (choice.isEmpty() || !given.isDirectory()) {
      return choice.isEmpty() ? "" : given.getPath();
    }
    List<String> places = new ArrayList<>();
    for (int older = level.ordinal(); older >= 0; older--) {
      places.add(SimdLevel.values()[older].label() + "/" + FINUFFT);
    }
    places.add(FINUFFT);
    for (String place : places) {
      if (new File(given, place).exists()) {
        return new File(given, place).getPath();
      }
    }
    throw new IllegalArgumentException(
        "cannot use FINUFFT: " + given + " holds none of the choices " + String.join(", ", places));
  }

  /** The folder that the set-up script installs into. */
  public static String cacheFolder() {
    String own = variable("BARTJ_CACHE");
    if (!own.isEmpty()) {
      return own;
    }
    String caches = variable("XDG_CACHE_HOME");
    if (!caches.isEmpty()) {
      return caches + "/bartj";
    }
    String home = variable("HOME");
    return (home.isEmpty() ? System.getProperty("user.home") : home) + "/.cache/bartj";
  }

  private static void addBelow(List<String> folders, String name, String below) {
    if (!variable(name).isEmpty()) {
      folders.add(variable(name) + below);
    }
  }

  private static String variable(String name) {
    String value = System.getenv(name);
    return value == null ? "" : value;
  }
}

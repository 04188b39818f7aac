package io.github.bartj.internal.core;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The native core. The bindings find it by its name once it is in the process, so every class
 * loader shares one copy; {@code System.load} would refuse the second.
 */
public final class Core {
  private static final String LIBRARY = "libbartj.so";

  private static volatile @Nullable Path folder;

  private Core() {}

  /** Unpacks and loads the core, once. Call this before touching the bindings. */
  public static void load() {
    var _ = folder();
  }

  /** The folder that holds the core and the libraries that ship beside it. */
  public static Path folder() {
    Path known = folder;
    return known != null ? known : loadOnce();
  }

  private static synchronized Path loadOnce() {
    Path known = folder;
    if (known == null) {
      requirePlatform();
      known = loadFromFirstUsableCache(Bundle.ofThisJar());
      folder = known;
    }
    return known;
  }

  private static void requirePlatform() {
    String platform = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
    if (!platform.equals("Linux on amd64")) {
      throw new UnsupportedOperationException("bartj needs Linux on x86-64, not " + platform);
    }
  }

  @SuppressWarnings("restricted")
  private static Path loadFromFirstUsableCache(Bundle bundle) {
    StringBuilder refusals = new StringBuilder();
    for (Path cache : PrivateCache.candidates()) {
      try {
        Path unpacked = bundle.unpackInto(PrivateCache.open(cache));
        var _ = SymbolLookup.libraryLookup(unpacked.resolve(LIBRARY), Arena.global());
        requireSameBuild(bundle);
        return unpacked;
      } catch (IOException e) {
        refusals.append("\n  ").append(cache).append(": ").append(e);
      } catch (IllegalArgumentException e) {
        refusals.append("\n  ").append(cache).append(": cannot load from it; is it noexec?");
      }
    }
    throw new IllegalStateException(
        "cannot load bartj's native core, which needs glibc 2.28 or later. Set BARTJ_CACHE to a"
            + " writable folder that allows execution. Tried:"
            + refusals);
  }

  /** The bindings get the first core in the process, which another version may have loaded. */
  @SuppressWarnings("restricted")
  private static void requireSameBuild(Bundle bundle) {
    SymbolLookup first = SymbolLookup.libraryLookup(LIBRARY, Arena.global());
    if (first.find("bartj_build_" + bundle.buildId()).isEmpty()) {
      throw new IllegalStateException(
          "another version of bartj is already loaded in this JVM; use one version throughout");
    }
  }
}

package io.github.bartj.internal.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.bart.Bart;
import io.github.bartj.cli.Router;
import io.github.bartj.testing.ForkedJvm;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BundleTest {
  private static final Bundle BUNDLE = Bundle.ofThisJar();

  @TempDir Path folder;

  @Test
  void asksForNoGlibcAfter228() throws IOException {
    Pattern version = Pattern.compile("\0GLIBC_2\\.(\\d+)");
    List<Integer> minors = new ArrayList<>();
    for (String file : BUNDLE.files()) {
      String bytes = Files.readString(Core.folder().resolve(file), ISO_8859_1);
      version
          .matcher(bytes)
          .results()
          .forEach(found -> minors.add(Integer.valueOf(found.group(1))));
      assertThat(bytes.contains("GLIBC_ABI_")).as(file + " needs a newer loader").isFalse();
    }
    assertThat(minors).isNotEmpty().allMatch(minor -> minor <= 28);
  }

  @Test
  void givesWholeFilesToAllWhoUnpackAtOnce() throws Exception {
    Callable<Long> unpack =
        () -> {
          Path core = BUNDLE.unpackInto(folder).resolve("libbartj.so");
          return Files.mismatch(core, Core.folder().resolve("libbartj.so"));
        };
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<Long> mismatch : threads.invokeAll(Collections.nCopies(4, unpack))) {
        assertThat(mismatch.get()).isEqualTo(-1);
      }
    }
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(Files::isRegularFile)).hasSameSizeAs(BUNDLE.files());
    }
  }

  @Test
  void keepsItsCachePrivateAndRefusesOneThatIsNot() throws IOException {
    Path cache = PrivateCache.open(folder.resolve("new/unpacked"));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(cache)))
        .isEqualTo("rwx------");
    Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThatIOException().isThrownBy(() -> PrivateCache.open(cache));
  }

  @Test
  void servesTwoClassLoadersAtOnceEvenIfTheFirstCacheIsUnusable() throws IOException {
    Path blocked = Files.createFile(folder.resolve("a file"));
    List<String> errors =
        ForkedJvm.of(TwoLoaders.class)
            .env("BARTJ_CACHE", blocked.toString())
            .env("XDG_CACHE_HOME", folder.toString())
            .option("-Djava.io.tmpdir=" + blocked)
            .run()
            .requireSuccess()
            .out()
            .lines()
            .toList();
    assertThat(errors).hasSize(2).allMatch(error -> Double.parseDouble(error) < 1e-4);
    assertThat(folder.resolve("bartj/unpacked").resolve(BUNDLE.buildId())).isNotEmptyDirectory();
  }

  static final class TwoLoaders {
    static void main() throws Exception {
      List<URL> path = new ArrayList<>();
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        path.add(Path.of(entry).toUri().toURL());
      }
      Callable<Object> inOwnLoader =
          () -> {
            try (URLClassLoader loader =
                new URLClassLoader(
                    path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
              return loader.loadClass(Work.class.getName()).getMethod("error").invoke(null);
            }
          };
      try (ExecutorService threads = Executors.newCachedThreadPool()) {
        for (Future<Object> error : threads.invokeAll(List.of(inOwnLoader, inOwnLoader))) {
          System.out.println(error.get());
        }
      }
    }
  }

  public static final class Work {
    /** The Java engine against embedded BART. */
    public static double error() {
      String line = "pics -S -l2 -r0.1 -i5 {} {} {out}";
      try (Bart.Result kspace = Bart.run("phantom -x16 -s2 -k {out}");
          Bart.Result maps = Bart.run("ecalib -m1 -r12 {} {out}", kspace.output());
          Bart.Result expected = Bart.run(line, kspace.output(), maps.output());
          Bart.Result image = Router.create().run(line, kspace.output(), maps.output())) {
        return ArrayMath.nrmse(expected.output(), image.output());
      }
    }
  }
}

package io.github.bartj.internal.backend.onnx;

import io.github.bartj.internal.core.Core;
import io.github.bartj.internal.files.PendingFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Loads ONNX Runtime. By itself it would copy its libraries to the temporary folder in each
 * process, and fail where that is noexec. So they are kept beside the core, which has loaded.
 */
final class Loader {
  private static final String FOLDER_PROPERTY = "onnxruntime.native.path";
  private static final List<String> LIBRARIES =
      List.of("libonnxruntime.so", "libonnxruntime4j_jni.so");

  private static boolean loaded;

  private Loader() {}

  static synchronized void load() {
    if (loaded) {
      return;
    }
    boolean chosen = System.getProperty(FOLDER_PROPERTY) != null;
    try {
      Class<?> runtime =
          Class.forName("ai.onnxruntime.OrtEnvironment", false, Loader.class.getClassLoader());
      if (!chosen) {
        System.setProperty(FOLDER_PROPERTY, unpack(runtime).toString());
      }
      var _ = Session.environment();
      loaded = true;
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(
          "a network needs ONNX Runtime: add com.microsoft.onnxruntime:onnxruntime:1.22.0 to the"
              + " class path, or on the module path add the module com.microsoft.onnxruntime",
          e);
    } catch (IOException | LinkageError e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new IllegalStateException("cannot load ONNX Runtime: " + cause, e);
    } finally {
      if (!chosen) {
        System.clearProperty(FOLDER_PROPERTY);
      }
    }
  }

  /** The main library's length tells releases apart. */
  private static Path unpack(Class<?> runtime) throws IOException {
    long length = resource(runtime, LIBRARIES.getFirst()).openConnection().getContentLengthLong();
    Path folder = Files.createDirectories(Core.folder().resolve("onnxruntime-" + length));
    for (String library : LIBRARIES) {
      if (!Files.exists(folder.resolve(library))) {
        try (InputStream in = resource(runtime, library).openStream();
            PendingFile copy = new PendingFile(folder.resolve(library))) {
          in.transferTo(Channels.newOutputStream(copy.channel()));
          copy.channel().force(true);
          copy.commit();
        }
      }
    }
    return folder;
  }

  private static URL resource(Class<?> runtime, String library) throws IOException {
    URL found = runtime.getResource("native/linux-x64/" + library);
    if (found == null) {
      throw new IOException("its jar lacks " + library);
    }
    return found;
  }
}

package io.github.bartj.internal.kernel;

import io.github.bartj.internal.SimdLevel;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Defines the {@code simd} packages once more for one instruction-set level. The compiler
 * vectorises only for a constant species, so one source can serve several levels only as several
 * classes. The first level with fused multiply-add, which is usually the only one, takes the
 * ordinary classes.
 */
public final class LevelLoader extends ClassLoader {
  private static final String PACKAGE = "io.github.bartj.internal.simd.";
  private static final Map<SimdLevel, LevelLoader> LOADERS = new EnumMap<>(SimdLevel.class);
  private static volatile @Nullable SimdLevel ordinaryLevel;

  private final SimdLevel level;

  private LevelLoader(SimdLevel level) {
    super(level.label(), LevelLoader.class.getClassLoader());
    this.level = level;
    Module library = LevelLoader.class.getModule();
    if (library.isNamed()) {
      library.getPackages().forEach(name -> library.addExports(name, getUnnamedModule()));
    }
  }

  /** The level that this copy of a kernel class serves. */
  public static SimdLevel levelOf(Class<?> kernel) {
    return kernel.getClassLoader() instanceof LevelLoader loader
        ? loader.level
        : Objects.requireNonNull(ordinaryLevel, "vector kernels are reached through Kernels");
  }

  public static Object create(SimdLevel level, String name) {
    try {
      return loaderFor(level).loadClass(PACKAGE + name).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot load " + name + " for " + level.label(), e);
    }
  }

  private static synchronized ClassLoader loaderFor(SimdLevel level) {
    if (ordinaryLevel == null && level.hasFma()) {
      ordinaryLevel = level;
    }
    return level == ordinaryLevel
        ? LevelLoader.class.getClassLoader()
        : LOADERS.computeIfAbsent(level, LevelLoader::new);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith(PACKAGE)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    String resource = "/" + name.replace('.', '/') + ".class";
    try (InputStream in = LevelLoader.class.getResourceAsStream(resource)) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] code = level.hasFma() ? in.readAllBytes() : Unfused.rewrite(in.readAllBytes());
      return defineClass(name, code, 0, code.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  /** Without the instruction, the JDK computes {@code fma} in BigDecimal. */
  private static final class Unfused {
    private static final ClassDesc VECTOR = ClassDesc.of("jdk.incubator.vector.Vector");
    private static final ClassDesc FLOATS = ClassDesc.of("jdk.incubator.vector.FloatVector");
    private static final MethodTypeDesc BINARY = MethodTypeDesc.of(FLOATS, VECTOR);

    private Unfused() {}

    static byte[] rewrite(byte[] code) {
      CodeTransform unfuse =
          (builder, element) -> {
            if (element instanceof InvokeInstruction call
                && call.name().equalsString("fma")
                && call.typeSymbol().equals(MethodTypeDesc.of(FLOATS, VECTOR, VECTOR))) {
              // The stack a, b, c becomes c, a, b; then c, ab; then ab + c.
              builder.dup_x2().pop().invokevirtual(FLOATS, "mul", BINARY);
              builder.swap().invokevirtual(FLOATS, "add", BINARY);
            } else {
              builder.with(element);
            }
          };
      ClassFile files = ClassFile.of();
      return files.transformClass(
          files.parse(code), ClassTransform.transformingMethodBodies(unfuse));
    }
  }
}

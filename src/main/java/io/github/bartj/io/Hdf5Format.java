package io.github.bartj.io;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.Hdf5;
import io.github.bartj.internal.files.Numbers;
import io.github.bartj.internal.memory.View;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The arrays in HDF5 files: MRD images, the variables of MATLAB 7.3 and any other numeric dataset.
 * A dataset's fastest axis, which HDF5 lists last, is axis 0. What is written is MRD images.
 */
final class Hdf5Format implements ArrayFormat {
  private static final String SERIES_SUFFIX = "/data";

  /** An array and the datasets that follow each other in it. */
  private record Located(ArrayFiles.Entry entry, List<Dataset> datasets) {}

  @Override
  public String name() {
    return "HDF5";
  }

  @Override
  public List<String> extensions() {
    return List.of(".h5", ".mrd");
  }

  @Override
  public boolean recognises(String start) {
    return Hdf5.recognises(start);
  }

  @Override
  public List<ArrayFiles.Entry> list(Path file) throws IOException {
    return Hdf5.use(file, hdf -> locate(hdf).stream().map(Located::entry).toList());
  }

  @Override
  public ComplexArray read(Path file, String name) throws IOException {
    return Hdf5.use(
        file,
        hdf -> {
          Located found = named(hdf, name);
          try (ComplexArray array = ComplexArray.allocate(found.entry().shape())) {
            long target = View.of(array).address();
            for (Dataset dataset : found.datasets()) {
              hdf.read(dataset, 0, hdf.sizes(dataset)[0], target);
              target += array.nbytes() / found.datasets().size();
            }
            return array.share();
          }
        });
  }

  private static Located named(Hdf5 hdf, String name) throws IOException {
    return locate(hdf).stream()
        .filter(one -> one.entry().name().equals(name))
        .findFirst()
        .orElseThrow(() -> hdf.input().failure("has changed since it was opened"));
  }

  @Override
  public void write(OutputFiles outputs, Path file, ComplexArray array) throws IOException {
    write(outputs, file, array, ImageHeader.of(null), false);
  }

  @Override
  public void write(
      OutputFiles outputs, Path file, ComplexArray array, ImageHeader header, boolean forViewers)
      throws IOException {
    requireWritable(file);
    MrdSeries.write(outputs, file, array, header, Component.toWrite(array, forViewers));
  }

  /** Raw data has the same extensions, and a slip such as {@code recon *.h5} would destroy it. */
  @Override
  public void requireWritable(Path file) throws IOException {
    ArrayFormat.super.requireWritable(file);
    if (Files.exists(file)
        && Files.size(file) > 0
        && !Hdf5.use(file, hdf -> MrdSeries.DATASETS.equals(hdf.datasets().keySet()))) {
      throw new IOException(
          file + ": holds other data than one series of MRD images; choose another name");
    }
  }

  private static List<Located> locate(Hdf5 hdf) throws IOException {
    List<Located> all = new ArrayList<>();
    List<Located> series = new ArrayList<>();
    for (Map.Entry<String, Dataset> named : hdf.datasets().entrySet()) {
      String name = named.getKey();
      Dataset dataset = named.getValue();
      Optional<Numbers> numbers = Hdf5.numbers(dataset.getDataType());
      Attribute matlabClass = dataset.getAttribute("MATLAB_class");
      if (numbers.isEmpty()
          || dataset.getAttribute("MATLAB_empty") != null
          || (matlabClass != null && "char".equals(matlabClass.getData()))
          || Arrays.stream(hdf.sizes(dataset)).anyMatch(size -> size == 0)) {
        continue;
      }
      long[] stored = hdf.sizes(dataset);
      long[] sizes = new long[stored.length];
      Arrays.setAll(sizes, axis -> stored[stored.length - 1 - axis]);
      Shape shape = Payload.shapeOf(hdf.input().path(), sizes);
      String type = numbers.get().describe();
      String group = name.endsWith(SERIES_SUFFIX) ? name.substring(0, name.lastIndexOf('/')) : "";
      Dataset headers = hdf.datasets().get(group + "/header");
      if (headers != null && headers.isCompound() && sizes.length == 5) {
        series.add(
            new Located(MrdImages.describe(hdf, group, headers, shape, type), List.of(dataset)));
      } else {
        String shown = matlabClass == null ? name : name.replace('/', '.');
        all.add(
            new Located(
                new ArrayFiles.Entry(shown, shape, type, Optional.empty()), List.of(dataset)));
      }
    }
    // Shorter names first, so that image_2 comes before image_10.
    series.sort((a, b) -> a.entry().name().length() - b.entry().name().length());
    all.addAll(series);
    stack(series).ifPresent(all::addFirst);
    return all;
  }

  /** Image series of one shape are also one array, along {@link Axis#BATCH}, without a name. */
  private static Optional<Located> stack(List<Located> series) {
    if (series.size() < 2
        || series.stream().map(one -> one.entry().shape()).distinct().count() > 1) {
      return Optional.empty();
    }
    ArrayFiles.Entry first = series.getFirst().entry();
    boolean together =
        series.stream().allMatch(one -> one.entry().geometry().equals(first.geometry()));
    Shape shape = first.shape().with(Axis.BATCH, series.size());
    return Optional.of(
        new Located(
            new ArrayFiles.Entry("", shape, first.type(), first.geometry().filter(_ -> together)),
            series.stream().map(one -> one.datasets().getFirst()).toList()));
  }
}

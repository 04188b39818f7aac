// The bundled FFT. Compiled once per x86-64 level, each time with its own ENGINE_NAME and namespace.
#define POCKETFFT_NO_MULTITHREADING
#include "fft/engine.h"
#include "pocketfft_hdronly.h"

namespace {

// A vector holds one point of several lines. The narrow kind serves blocks that would leave it mostly empty.
constexpr int WIDTH = pocketfft::detail::VLEN<float>::val;
using Wide = float __attribute__((vector_size(WIDTH * sizeof(float))));
using Narrow = float __attribute__((vector_size(sizeof(float))));

thread_local char* unused_spare;

// Stands in for pocketfft's heap arrays, so that a transform allocates nothing.
template <typename T>
class SpareArray {
 public:
  explicit SpareArray(size_t size) : elements(reinterpret_cast<T*>(unused_spare)) { unused_spare += size * sizeof(T); }
  ~SpareArray() { unused_spare = reinterpret_cast<char*>(elements); }
  T& operator[](size_t index) { return elements[index]; }
  T* data() { return elements; }

 private:
  T* elements;
};

}  // namespace

namespace pocketfft::detail {

template <>
class arr<cmplx<Wide>> : public SpareArray<cmplx<Wide>> {
  using SpareArray::SpareArray;
};

template <>
class arr<cmplx<Narrow>> : public SpareArray<cmplx<Narrow>> {
  using SpareArray::SpareArray;
};

}  // namespace pocketfft::detail

namespace {

using pocketfft::detail::cmplx;

struct Transform {
  block shape;
  pocketfft::detail::pocketfft_c<float> plan;
};

bool is_narrow(block shape) { return shape.lines <= 2; }

// Transforms `count` of a block's lines, starting at `data`.
template <typename Vector>
inline void transform_lines(const Transform& transform, float* __restrict data, int count) {
  long points = transform.shape.points, stride = 2 * transform.shape.lines;
  SpareArray<cmplx<Vector>> lines(points);
  for (long p = 0; p < points; p++) {
    Vector real = {}, imaginary = {};
    for (int l = 0; l < count; l++) {
      real[l] = data[p * stride + 2 * l];
      imaginary[l] = data[p * stride + 2 * l + 1];
    }
    lines[p].Set(real, imaginary);
  }
  transform.plan.exec(lines.data(), 1.f, !transform.shape.inverse);
  for (long p = 0; p < points; p++) {
    cmplx<Vector> point = lines[p];
    for (int l = 0; l < count; l++) {
      data[p * stride + 2 * l] = point.r[l];
      data[p * stride + 2 * l + 1] = point.i[l];
    }
  }
}

void* create(const library*, block shape, size_t* spare_bytes) try {
  // The lines themselves, and the two padded arrays of Bluestein's algorithm.
  size_t padded = pocketfft::detail::util::good_size_cmplx(2 * shape.points - 1);
  *spare_bytes = (shape.points + 2 * padded) * (is_narrow(shape) ? sizeof(cmplx<Narrow>) : sizeof(cmplx<Wide>));
  return new Transform{shape, pocketfft::detail::pocketfft_c<float>(shape.points)};
} catch (const std::exception&) {
  return nullptr;
}

bool execute(void* handle, void* block_data, void* spare) try {
  const Transform& transform = *static_cast<Transform*>(handle);
  float* data = static_cast<float*>(block_data);
  unused_spare = static_cast<char*>(spare);
  int lines = transform.shape.lines, line = 0;
  if (is_narrow(transform.shape))
    for (; line < lines; line++) transform_lines<Narrow>(transform, data + 2 * line, 1);
  for (; line + WIDTH <= lines; line += WIDTH) transform_lines<Wide>(transform, data + 2 * line, WIDTH);
  if (line < lines) transform_lines<Wide>(transform, data + 2 * line, lines - line);
  return true;
} catch (const std::exception&) {
  return false;
}

void destroy(void* handle) { delete static_cast<Transform*>(handle); }

}  // namespace

extern "C" __attribute__((visibility("default"))) const engine ENGINE_NAME = {true, create, execute, destroy};

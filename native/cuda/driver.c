// The driver of a GPU: CUDA's runtime, cuFFT, and BART's kernels.
#include <complex.h>
#include <cufft.h>
#include <stdint.h>
#include <stdio.h>

#include "device/gridding.h"
#include "embed/embed.h"
#include "gpu.h"

#undef unreachable  // BART has its own.
#include "num/gpukrnls.h"
#include "num/multind.h"

#define FAIL(...) (snprintf(error->message, sizeof error->message, __VA_ARGS__), BARTJ_DEVICE_FAILED)

// Returns from the calling function unless a call of CUDA's runtime succeeds.
#define TRY(call)                                       \
  do {                                                  \
    cudaError_t code = (call);                          \
    if (code != cudaSuccess) return explain(code, error); \
  } while (false)

// A Java thread may be new, or have had its device changed by another library.
#define ENTER() TRY(cudaSetDevice(gpu.index))

static cudaEvent_t event;

static int explain(cudaError_t code, struct bartj_error* error) {
  // Else BART would take this error for that of its next kernel.
  cudaGetLastError();
  snprintf(error->message, sizeof error->message, "%s (%s)", cudaGetErrorString(code), cudaGetErrorName(code));
  return code == cudaErrorMemoryAllocation ? BARTJ_DEVICE_FULL : BARTJ_DEVICE_FAILED;
}

static int explain_fft(cufftResult code, struct bartj_error* error) {
  if (code == CUFFT_SUCCESS) return BARTJ_DEVICE_OK;
  return code == CUFFT_ALLOC_FAILED ? BARTJ_DEVICE_FULL : FAIL("cuFFT failed with cufftResult %d", code);
}

static cudaStream_t stream(void) { return gpu.streams[gpu.selected]; }

static int after_bart(int failed) {
  bool ran_out = gpu.ran_out;
  gpu.ran_out = false;
  return !failed ? BARTJ_DEVICE_OK : ran_out ? BARTJ_DEVICE_FULL : BARTJ_DEVICE_FAILED;
}

static int keep_freed(int keep, struct bartj_error* error) {
  ENTER();
  uint64_t threshold = keep ? UINT64_MAX : 0;
  TRY(cudaMemPoolSetAttribute(gpu.pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  if (keep) return BARTJ_DEVICE_OK;
  TRY(cudaDeviceSynchronize());
  TRY(cudaMemPoolTrimTo(gpu.pool, 0));
  return BARTJ_DEVICE_OK;
}

static int start(int index, struct bartj_error* error) {
  int has_pools;
  TRY(cudaSetDevice(index));
  TRY(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, index));
  if (!has_pools) return FAIL("this GPU or its driver has no memory pools");
  // A pool of our own leaves the settings of the process's default pool to other libraries.
  struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                        .location = {.type = cudaMemLocationTypeDevice, .id = index}};
  TRY(cudaMemPoolCreate(&gpu.pool, &properties));
  TRY(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  // Blocking streams, because a few of BART's kernels and cuFINUFFT's planner use the legacy stream.
  for (int i = 0; i < BARTJ_STREAMS; i++) TRY(cudaStreamCreate(&gpu.streams[i]));
  gpu.index = index;
  return keep_freed(true, error);
}

static int open_device(int index, struct bartj_device_facts* facts, struct bartj_error* error) {
  int count, version = 0;
  cudaDriverGetVersion(&version);
  if (version == 0) return FAIL("NVIDIA's driver is not installed, or libcuda.so.1 is not on the library path");
  if (version / 1000 < CUDART_VERSION / 1000)
    return FAIL("NVIDIA's driver supports CUDA %d, and %d is needed", version / 1000, CUDART_VERSION / 1000);
  TRY(cudaGetDeviceCount(&count));
  if (index < 0 || index >= count) return FAIL("there is no such GPU; CUDA sees %d", count);
  if (gpu.index >= 0 && gpu.index != index) return FAIL("a process uses one GPU, and this one uses cuda:%d", gpu.index);
  int status = gpu.index < 0 ? start(index, error) : BARTJ_DEVICE_OK;
  if (status) return status;
  struct cudaDeviceProp properties;
  TRY(cudaGetDeviceProperties(&properties, index));
  snprintf(facts->name, sizeof facts->name, "%s", properties.name);
  facts->total_bytes = (long)properties.totalGlobalMem;
  for (int i = 0; i < BARTJ_STREAMS; i++) facts->streams[i] = (long)gpu.streams[i];
  return BARTJ_DEVICE_OK;
}

static void select_stream(int id) { gpu.selected = id; }

static int allocate(long bytes, long* pointer, struct bartj_error* error) {
  ENTER();
  void* made;
  TRY(gpu_allocate(&made, (size_t)bytes, stream()));
  *pointer = (long)made;
  return BARTJ_DEVICE_OK;
}

static int release(long pointer, long, struct bartj_error* error) {
  ENTER();
  TRY(cudaFreeAsync((void*)pointer, stream()));
  return BARTJ_DEVICE_OK;
}

static int check_pointer(long pointer, long bytes, struct bartj_error* error) {
  ENTER();
  if (gpu_holds((void*)pointer) && gpu_holds((char*)pointer + bytes - 1)) return BARTJ_DEVICE_OK;
  return FAIL("the %ld bytes at %#lx are not this GPU's memory", bytes, (unsigned long)pointer);
}

static int transfer(long to, long from, long bytes, struct bartj_error* error) {
  ENTER();
  TRY(cudaMemcpyAsync((void*)to, (void*)from, (size_t)bytes, cudaMemcpyDefault, stream()));
  TRY(cudaStreamSynchronize(stream()));
  return BARTJ_DEVICE_OK;
}

// A wait takes the event as it is now, so one event serves all.
static int order(long later, long earlier, struct bartj_error* error) {
  ENTER();
  TRY(cudaEventRecord(event, (cudaStream_t)earlier));
  TRY(cudaStreamWaitEvent((cudaStream_t)later, event, 0));
  return BARTJ_DEVICE_OK;
}

static int synchronize(long handle, struct bartj_error* error) {
  ENTER();
  TRY(cudaStreamSynchronize((cudaStream_t)handle));
  return BARTJ_DEVICE_OK;
}

struct call {
  enum bartj_md primitive;
  struct bartj_operands* operands;
  bool done;
};

static bool is_packed(const long* sizes, const long* strides) {
  return md_check_equal_dims(BARTJ_DIMS, strides, MD_STRIDES(BARTJ_DIMS, sizes, sizeof(complex float)),
                             md_nontriv_dims(BARTJ_DIMS, sizes));
}

// The steps of every solver. md_* would upload their scalars and take several launches where these take one.
static void try_one_kernel(void* argument) {
  struct call* call = argument;
  struct bartj_operands* o = call->operands;
  gpu_prepare_bart();
  if (!is_packed(o->sizes, o->out_strides) || !is_packed(o->sizes, o->x_strides) || !is_packed(o->sizes, o->y_strides))
    return;
  long count = md_calc_size(BARTJ_DIMS, o->sizes);
  void *out = (void*)o->out, *x = (void*)o->x, *y = (void*)o->y;
  call->done = true;
  switch (call->primitive) {
    case BARTJ_SCALE: cuda_zsmul(count, CMPLXF(o->a, o->b), out, x); break;
    case BARTJ_COMBINE: cuda_axpbz(2 * count, out, o->a, x, o->b, y); break;
    case BARTJ_REAL_DOT: o->result = cuda_dot(2 * count, x, y); break;
    default: call->done = false;
  }
}

static int primitive(enum bartj_md which, struct bartj_operands* operands, struct bartj_error* error) {
  ENTER();
  struct call call = {which, operands, false};
  return after_bart(embed_guard(try_one_kernel, &call, error) || (!call.done && bartj_primitive(which, operands, error)));
}

static void prepare(void*) { gpu_prepare_bart(); }

static int wavelet_threshold(const long* sizes, const long* shifts, int axes, int joint_axes, int filter, int coarsest,
                             float threshold, long out, long in, struct bartj_error* error) {
  ENTER();
  return after_bart(embed_guard(prepare, nullptr, error) ||
                    bartj_wavelet_threshold(sizes, shifts, axes, joint_axes, filter, coarsest, threshold, out, in, error));
}

static int grid(const struct bartj_gridding* gridding, struct bartj_error* error) {
  ENTER();
  return after_bart(gridding_run(gridding, error));
}

static int fft_create(struct bartj_batch* batch, struct bartj_error* error) {
  ENTER();
  // cuFFT lists the slowest axis first.
  long long sizes[3];
  for (int i = 0; i < batch->rank; i++) sizes[batch->rank - 1 - i] = batch->sizes[i];
  cufftHandle plan;
  size_t work_bytes = 0;
  cufftResult code = cufftCreate(&plan);
  if (code != CUFFT_SUCCESS) return explain_fft(code, error);
  code = cufftSetAutoAllocation(plan, false)
             ?: cufftMakePlanMany64(plan, batch->rank, sizes, sizes, batch->stride, batch->distance, sizes, batch->stride,
                                    batch->distance, CUFFT_C2C, batch->count, &work_bytes);
  if (code != CUFFT_SUCCESS) cufftDestroy(plan);
  batch->plan = plan;
  batch->work_bytes = (long)work_bytes;
  return explain_fft(code, error);
}

static int fft_execute(const struct bartj_batch* batch, long data, long work, struct bartj_error* error) {
  ENTER();
  cufftHandle plan = (cufftHandle)batch->plan;
  int direction = batch->inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
  return explain_fft(cufftSetStream(plan, stream())
                         ?: cufftSetWorkArea(plan, (void*)work)
                         ?: cufftExecC2C(plan, (cufftComplex*)data, (cufftComplex*)data, direction),
                     error);
}

// cuFFT does not promise to wait for the transforms that still use the plan's tables.
static void fft_destroy(long plan) {
  cudaSetDevice(gpu.index);
  for (int i = 0; i < BARTJ_STREAMS; i++) cudaStreamSynchronize(gpu.streams[i]);
  cufftDestroy((cufftHandle)plan);
}

const struct bartj_driver* bartj_device_driver(void) {
  static const struct bartj_driver driver = {
      open_device, select_stream, allocate,          release, keep_freed, check_pointer, transfer,   order,
      synchronize, primitive,     wavelet_threshold, grid,    fft_create, fft_execute,   fft_destroy};
  return &driver;
}

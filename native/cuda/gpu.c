// What bart/replaced.h takes out of BART. Calls from Java run on the selected stream, and commands on CUDA's legacy
// stream as in the executable.
#include "gpu.h"

#include <cublas_v2.h>
#include <cufft.h>
#include <pthread.h>
#include <stdint.h>

#include "embed/embed.h"
#include "embed/frames.h"

#undef unreachable  // BART has its own.
#include "misc/misc.h"
#include "num/blas.h"
#include "num/gpuops.h"
#include "num/vptr.h"

static_assert(BARTJ_STREAMS == CUDA_MAX_STREAMS);

struct gpu gpu = {.index = -1};

cudaError_t gpu_allocate(void** pointer, size_t bytes, cudaStream_t stream) {
  cudaError_t status = cudaMallocFromPoolAsync(pointer, bytes ?: 1, gpu.pool, stream);
  if (status != cudaErrorMemoryAllocation) return status;
  // What other streams have freed is the pool's only once they have got that far.
  cudaGetLastError();
  cudaDeviceSynchronize();
  cudaMemPoolTrimTo(gpu.pool, 0);
  return cudaMallocFromPoolAsync(pointer, bytes ?: 1, gpu.pool, stream);
}

// OpenMP's workers start on device 0, where nearly any call of the runtime would open a context.
static cudaError_t bind_thread(void) {
  static thread_local bool bound;
  cudaError_t status = bound ? cudaSuccess : cudaSetDevice(gpu.index);
  bound = status == cudaSuccess;
  return status;
}

bool gpu_holds(const void* pointer) {
  struct cudaPointerAttributes attributes;
  if (!pointer || gpu.index < 0) return false;
  if (bind_thread() != cudaSuccess || cudaPointerGetAttributes(&attributes, pointer) != cudaSuccess) {
    cudaGetLastError();
    return false;
  }
  return attributes.type == cudaMemoryTypeManaged ||
         (attributes.type == cudaMemoryTypeDevice && attributes.device == gpu.index);
}

// BART makes two handles for each stream and for the legacy one, always in the same order.
static cublasHandle_t handles[2 * (BARTJ_STREAMS + 1)];
static int handles_given;

typeof(cublasCreate_v2) __real_cublasCreate_v2, __wrap_cublasCreate_v2;

cublasStatus_t __wrap_cublasCreate_v2(cublasHandle_t* handle) {
  cublasHandle_t* kept = &handles[handles_given++ % ARRAY_SIZE(handles)];
  cublasStatus_t status = *kept ? CUBLAS_STATUS_SUCCESS : __real_cublasCreate_v2(kept);
  *handle = *kept;
  return status;
}

static void unlock(void* mutex) { pthread_mutex_unlock(mutex); }

void gpu_prepare_bart(void) {
  [[gnu::section("bart_data")]] static bool prepared = false;
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  frame_hold(unlock, &mutex);
  if (!prepared) {
    handles_given = 0;
    cublas_init();
    prepared = true;
  }
  frame_drop(&mutex);
  unlock(&mutex);
}

void cuda_init(void) {
  if (gpu.index < 0) error("No GPU is open.\n");
  cudaGetLastError();
  CUDA_ERROR(cudaSetDevice(gpu.index));
  gpu_prepare_bart();
}

void cuda_exit(void) {}

int cuda_get_device_id(void) { return gpu.index; }

int cuda_get_stream_id(void) {
  CUDA_ERROR(bind_thread());
  return frame_command() ? BARTJ_STREAMS : gpu.selected;
}

cudaStream_t cuda_get_stream_by_id(int id) { return id < BARTJ_STREAMS ? gpu.streams[id] : cudaStreamLegacy; }

cudaStream_t cuda_get_stream(void) { return cuda_get_stream_by_id(cuda_get_stream_id()); }

// BART asks these before it spreads work over streams, which it must not do here.
bool cuda_is_stream_default(void) { return true; }
int cuda_set_stream_level(void) { return 1; }

void cuda_sync_device(void) {
  CUDA_ERROR(bind_thread());
  CUDA_ERROR(cudaDeviceSynchronize());
}

void cuda_sync_stream(void) { CUDA_ERROR(cudaStreamSynchronize(cuda_get_stream())); }

static void free_left_over(void* pointer) { cudaFreeAsync(pointer, cudaStreamLegacy); }

void* cuda_malloc(long bytes) {
  void* pointer;
  cudaError_t status = gpu_allocate(&pointer, (size_t)bytes, cuda_get_stream());
  if (status == cudaErrorMemoryAllocation) {
    gpu.ran_out = !frame_command();
    cudaGetLastError();
    error("The GPU has no room for another %ld bytes.\n", bytes);
  }
  CUDA_ERROR(status);
  embed_defer(free_left_over, pointer);
  return pointer;
}

void cuda_free(void* pointer) {
  embed_undefer(pointer);
  CUDA_ERROR(cudaFreeAsync(pointer, cuda_get_stream()));
}

bool cuda_ondevice(const void* pointer) { return is_vptr_gpu(pointer) || gpu_holds(pointer); }

// BART reads what it has copied to the host at once. CUDA says only that such a copy might be synchronous.
static void await_if_on_host(const void* target) {
  if (!gpu_holds(target)) cuda_sync_stream();
}

void cuda_memcpy(long bytes, void* to, const void* from) {
  CUDA_ERROR(cudaMemcpyAsync(to, from, (size_t)bytes, cudaMemcpyDefault, cuda_get_stream()));
  await_if_on_host(to);
}

void cuda_memcpy_strided(const long sizes[2], long to_pitch, void* to, long from_pitch, const void* from) {
  CUDA_ERROR(cudaMemcpy2DAsync(to, (size_t)to_pitch, from, (size_t)from_pitch, (size_t)sizes[0], (size_t)sizes[1],
                               cudaMemcpyDefault, cuda_get_stream()));
  await_if_on_host(to);
}

// A command that fails leaves its cuFFT plans behind. They are small numbers, so their keys are the complements.
typeof(cufftCreate) __real_cufftCreate, __wrap_cufftCreate;
typeof(cufftDestroy) __real_cufftDestroy, __wrap_cufftDestroy;

static void destroy_left_over(void* key) { __real_cufftDestroy((cufftHandle) ~(intptr_t)key); }

cufftResult __wrap_cufftCreate(cufftHandle* plan) {
  cufftResult status = __real_cufftCreate(plan);
  if (status == CUFFT_SUCCESS) embed_defer(destroy_left_over, (void*)~(intptr_t)*plan);
  return status;
}

cufftResult __wrap_cufftDestroy(cufftHandle plan) {
  embed_undefer((void*)~(intptr_t)plan);
  return __real_cufftDestroy(plan);
}

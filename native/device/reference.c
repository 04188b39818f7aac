// The reference device: host memory and the CPU behind a GPU's interface. Its work is done when a call returns.
#include <string.h>
#include <unistd.h>

#include "bartj.h"
#include "gridding.h"

static int open_device(int, struct bartj_device_facts* facts, struct bartj_error*) {
  *facts = (struct bartj_device_facts){"this processor", sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), {}};
  return BARTJ_DEVICE_OK;
}

static void select_stream(int) {}

// New memory is NaN, so that reading what was never written shows.
static int allocate(long bytes, long* pointer, struct bartj_error*) {
  *pointer = bytes < sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) ? bartj_alloc(bytes) : 0;
  if (!*pointer) return BARTJ_DEVICE_FULL;
  memset((void*)*pointer, 0xff, (size_t)bytes);
  return BARTJ_DEVICE_OK;
}

static int release(long pointer, long bytes, struct bartj_error*) {
  bartj_free(pointer, bytes);
  return BARTJ_DEVICE_OK;
}

static int keep_freed(int, struct bartj_error*) { return BARTJ_DEVICE_OK; }

static int check_pointer(long, long, struct bartj_error*) { return BARTJ_DEVICE_OK; }

static int transfer(long to, long from, long bytes, struct bartj_error*) {
  memcpy((void*)to, (void*)from, (size_t)bytes);
  return BARTJ_DEVICE_OK;
}

static int order(long, long, struct bartj_error*) { return BARTJ_DEVICE_OK; }

static int synchronize(long, struct bartj_error*) { return BARTJ_DEVICE_OK; }

static int fft_create(struct bartj_batch* batch, struct bartj_error* error) {
  struct bartj_dimension dimensions[4];
  long stride = batch->stride;
  for (int i = 0; i < batch->rank; stride *= batch->sizes[i++])
    dimensions[i] = (struct bartj_dimension){batch->sizes[i], stride, stride};
  dimensions[batch->rank] = (struct bartj_dimension){batch->count, batch->distance, batch->distance};
  int flags = batch->inverse ? BARTJ_FFT_INVERSE : 0;
  batch->plan = (long)bartj_fft_create(batch->rank, batch->rank + 1, dimensions, flags, 1, error);
  batch->work_bytes = 0;
  return batch->plan ? BARTJ_DEVICE_OK : BARTJ_DEVICE_FAILED;
}

static int fft_execute(const struct bartj_batch* batch, long data, long, struct bartj_error*) {
  return bartj_fft_execute(batch->plan, data, data, true) ? BARTJ_DEVICE_FULL : BARTJ_DEVICE_OK;
}

static void fft_destroy(long plan) { bartj_fft_destroy((struct bartj_fft*)plan); }

const struct bartj_driver* bartj_device_driver(void) {
  static const struct bartj_driver driver = {
      .open = open_device,
      .select = select_stream,
      .allocate = allocate,
      .release = release,
      .keep_freed = keep_freed,
      .check_pointer = check_pointer,
      .transfer = transfer,
      .order = order,
      .synchronize = synchronize,
      .primitive = bartj_primitive,
      .wavelet_threshold = bartj_wavelet_threshold,
      .grid = gridding_run,
      .fft_create = fft_create,
      .fft_execute = fft_execute,
      .fft_destroy = fft_destroy,
  };
  return &driver;
}

// Memory apart from the host's, and the work on it. Included by bartj.h.
// The core holds the reference device's driver, and the optional CUDA core a GPU's.

enum { BARTJ_STREAMS = 8 };

enum bartj_device_status { BARTJ_DEVICE_OK, BARTJ_DEVICE_FAILED, BARTJ_DEVICE_FULL };

struct bartj_device_facts {
  char name[256];
  long total_bytes;
  long streams[BARTJ_STREAMS];
};

// In-place transforms of `rank` (1 to 3) adjacent axes, fastest first. Strides count complex elements.
struct bartj_batch {
  long sizes[3], stride, distance, count;
  int rank, inverse;
  // Results of planning.
  long plan, work_bytes;
};

// BART's gridding kernel between `channels` grids and as many runs of `count` samples. It adds to its output.
struct bartj_gridding {
  long sizes[3], channels, count;
  // Three complex numbers a sample, in cells from the centre of the grid.
  long coordinates;
  long grid, samples;
  int onto_grid;
};

// Each function returns a bartj_device_status. Work is queued on the stream that was selected last, so the caller
// lets one thread in at a time; only `synchronize` may be called beside the others.
struct bartj_driver {
  int (*open)(int index, struct bartj_device_facts* facts, struct bartj_error* error);
  void (*select)(int stream);

  int (*allocate)(long bytes, long* pointer, struct bartj_error* error);
  int (*release)(long pointer, long bytes, struct bartj_error* error);
  int (*keep_freed)(int keep, struct bartj_error* error);
  // Fails unless the bytes from a caller's pointer on are this device's.
  int (*check_pointer)(long pointer, long bytes, struct bartj_error* error);
  // To or from the host. It returns when the host's memory is no longer needed.
  int (*transfer)(long to, long from, long bytes, struct bartj_error* error);

  // These take the handles of streams, which may be a caller's. Later work on one waits for earlier work on the other.
  int (*order)(long later, long earlier, struct bartj_error* error);
  int (*synchronize)(long stream, struct bartj_error* error);

  int (*primitive)(enum bartj_md primitive, struct bartj_operands* operands, struct bartj_error* error);
  int (*wavelet_threshold)(const long* sizes, const long* shifts, int axes, int joint_axes, int filter, int coarsest,
                           float threshold, long out, long in, struct bartj_error* error);
  int (*grid)(const struct bartj_gridding* gridding, struct bartj_error* error);

  int (*fft_create)(struct bartj_batch* batch, struct bartj_error* error);
  int (*fft_execute)(const struct bartj_batch* batch, long data, long work, struct bartj_error* error);
  void (*fft_destroy)(long plan);
};

// The driver of the core that this name is looked up in.
BARTJ_API const struct bartj_driver* bartj_device_driver(void);

// The libraries behind BLAS, LAPACK, the FFT and the NUFFT, and BART's array primitives. Included by bartj.h.
// Arrays are passed by address, and hold complex floats unless said otherwise. A function that takes
// an error returns 0, or else fills it. Any thread may call.

// What computes the non-uniform transforms in BART's commands.
enum bartj_nufft_engine { BARTJ_NUFFT_FINUFFT_IF_FOUND, BARTJ_NUFFT_FINUFFT, BARTJ_NUFFT_GRIDDER };

// Chooses the libraries, each by a name, an absolute path, or "" for the first found when it is first
// needed. `folders` are searched in order; each ends in a newline, and an empty one is the loader's path.
// `level` counts the x86-64 levels from 0.
BARTJ_API int bartj_configure(const char* blas, const char* fft, const char* finufft, enum bartj_nufft_engine nufft,
                              const char* folders, const char* cache_folder, int threads, int level,
                              struct bartj_error* error);

// Loads what is chosen and describes it, one line of tab-separated fields for each fact.
// Returns the length of the whole text, which was cut short unless that is below `capacity`.
BARTJ_API long bartj_report(char* text, long capacity);

enum bartj_fft_flag {
  BARTJ_FFT_INVERSE = 1,
  BARTJ_FFT_CENTRED = 2,
  // The signal is the real part. The spectrum has n / 2 + 1 points along the first transformed axis.
  BARTJ_FFT_REAL = 4,
};

// One axis of a transform, or one loop over transforms. Strides count complex elements.
struct bartj_dimension {
  long size, in, out;
};

// Plans a transform along the first `rank` of `count` dimensions. Returns NULL on failure.
BARTJ_API struct bartj_fft* bartj_fft_create(int rank, int count, const struct bartj_dimension* dimensions, int flags,
                                             float scale, struct bartj_error* error);
// Returns 0, or 1 if memory ran out. With `threaded` 0, only the calling thread computes.
BARTJ_API int bartj_fft_execute(long plan, long in, long out, int threaded);
// An estimate of the memory that the plan's tables and its threads' buffers take.
BARTJ_API long bartj_fft_bytes(long plan);
BARTJ_API void bartj_fft_destroy(struct bartj_fft* plan);

struct bartj_nufft_policy {
  double tolerance, oversampling;
  // In cells of the oversampled grid, or 0 to follow the tolerance.
  int width;
};

// Sets the policies of the commands that the calling thread runs from now on.
BARTJ_API void bartj_nufft_set_policies(const struct bartj_nufft_policy* reconstruction,
                                        const struct bartj_nufft_policy* calibration);

// Loads FINUFFT, unless that is done.
BARTJ_API int bartj_nufft_load(struct bartj_error* error);
// Plans FINUFFT's transforms of images with three sizes, in BART's convention. `coordinates` holds three complex
// numbers for each sample, frame after frame, and is read only here. Returns NULL on failure.
BARTJ_API struct bartj_nufft* bartj_nufft_create(const long* sizes, long coordinates, long samples, int frames,
                                                 int channels, const struct bartj_nufft_policy* policy,
                                                 struct bartj_error* error);
// Transforms all channels of one frame, which lie one after the other.
BARTJ_API int bartj_nufft_execute(struct bartj_nufft* plan, int frame, int adjoint, long images, long samples,
                                  struct bartj_error* error);
// The policy's tolerance, or the nearest that can be reached.
BARTJ_API double bartj_nufft_tolerance(const struct bartj_nufft* plan);
// The same for cuFINUFFT, given the sizes above 1, and in `request` what to ask it for.
BARTJ_API double bartj_nufft_gpu_tolerance(int rank, const long* sizes, const struct bartj_nufft_policy* policy,
                                           double* request);
// An estimate of the most memory that the plan takes, once it has run in both directions.
BARTJ_API long bartj_nufft_bytes(const struct bartj_nufft* plan);
BARTJ_API void bartj_nufft_destroy(struct bartj_nufft* plan);

// Column-major matrices, with the arguments of the BLAS or LAPACK routine that each is named after.
BARTJ_API int bartj_gemm(char transa, char transb, int m, int n, int k, float alpha, long a, int lda, long b, int ldb,
                         float beta, long c, int ldc, int threaded, struct bartj_error* error);
BARTJ_API int bartj_herk(char trans, int n, int k, float alpha, long a, int lda, float beta, long c, int ldc,
                         int threaded, struct bartj_error* error);
// The `count` largest eigenpairs, in ascending order. `values` has room for n floats.
BARTJ_API int bartj_heevr(int n, long a, int count, long values, long vectors, int threaded, struct bartj_error* error);
// All eigenpairs from the upper triangle, in place, with the signs that BART gets.
BARTJ_API int bartj_heev(int n, long a, long values, int threaded, struct bartj_error* error);
// The economy-size decomposition; only the singular values if `u` is 0.
BARTJ_API int bartj_gesdd(int m, int n, long a, long values, long u, long vh, int threaded, struct bartj_error* error);
BARTJ_API int bartj_potrf(int n, long a, int threaded, struct bartj_error* error);
BARTJ_API int bartj_trtrs(char trans, int n, int columns, long a, long b, int threaded, struct bartj_error* error);

enum bartj_md {
  BARTJ_COPY,
  BARTJ_FILL,
  BARTJ_SCALE,
  BARTJ_COMBINE,
  BARTJ_MULTIPLY,
  BARTJ_MULTIPLY_CONJUGATE,
  BARTJ_MULTIPLY_ADD,
  BARTJ_MULTIPLY_CONJUGATE_ADD,
  BARTJ_REAL_DOT,
  BARTJ_CONJUGATE,
  BARTJ_MAGNITUDE,
  BARTJ_REAL_PART,
  BARTJ_REAL_ROOT,
  BARTJ_RECIPROCAL,
  BARTJ_EXPONENTIAL,
  BARTJ_POSITIVE_PARTS,
  BARTJ_INDICATOR,
  BARTJ_SOFT_THRESHOLD,
  BARTJ_PHASE,
  BARTJ_LOGARITHM,
  BARTJ_MAXIMUM,
  BARTJ_MINIMUM,
  BARTJ_AT_MOST,
  BARTJ_GREATER,
};

// The operands of a primitive. Strides are in bytes, and 0 where an operand broadcasts or is summed.
struct bartj_operands {
  long sizes[BARTJ_DIMS], out_strides[BARTJ_DIMS], x_strides[BARTJ_DIMS], y_strides[BARTJ_DIMS];
  long out, x, y;
  float a, b;
  double result;
};

BARTJ_API int bartj_primitive(enum bartj_md primitive, struct bartj_operands* operands, struct bartj_error* error);
// BART's wavelet_thresh on contiguous arrays, with 16 sizes and shifts. `filter` is BART's enum wtype.
BARTJ_API int bartj_wavelet_threshold(const long* sizes, const long* shifts, int axes, int joint_axes, int filter,
                                      int coarsest, float threshold, long out, long in, struct bartj_error* error);

// One term of `pics -R` for images of 16 sizes, as pairs of a transform and a proximal map. Returns 0 on failure.
// The 14 parameters are the values of --alpha (2), --gamma (2), --tvscales (5) and --tvscales2 (5).
BARTJ_API long bartj_term_create(const char* spelling, const float* parameters, const long* sizes,
                                 struct bartj_error* error);
BARTJ_API int bartj_term_parts(long term);
// The elements that a part's transform gives; for part -1, those that every transform takes.
BARTJ_API long bartj_term_elements(long term, int part);
// Action 0 is the transform, 1 its adjoint, and 2 the proximal map, which alone takes the step and may work in place.
BARTJ_API int bartj_term_apply(long term, int part, int action, long out, long in, float step,
                               struct bartj_error* error);
BARTJ_API void bartj_term_destroy(long term);

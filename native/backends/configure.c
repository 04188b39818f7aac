#include "fft/kernel.h"
#include "levels.h"
#include "library.h"
#include "linalg/routines.h"
#include "nufft/finufft.h"
#include "nufft/policy.h"
#include "threads.h"

int bartj_configure(const char* blas, const char* fft, const char* finufft, enum bartj_nufft_engine nufft,
                    const char* folders, const char* cache_folder, int threads, int level, struct bartj_error* error) {
  threads_set_count(threads);
  library_lock();
  levels_select(level);
  library_search_in(folders);
  fftw_keep_wisdom_in(cache_folder);
  int status = routines_choose(blas, error) || kernels_choose(fft, error) ||
               finufft_choose(finufft, nufft == BARTJ_NUFFT_FINUFFT, error);
  policy_choose(nufft);
  library_unlock();
  return status;
}

long bartj_report(char* text, long capacity) {
  struct text report = {text, capacity, 0};
  library_lock();
  text_append(&report, "level\t%d\n", levels_current());
  threads_describe(&report);
  routines_describe(&report);
  kernels_describe(&report);
  finufft_describe(&report);
  policy_describe(&report);
  library_unlock();
  return report.length;
}

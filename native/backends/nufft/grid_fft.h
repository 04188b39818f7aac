// FFTW's advanced interface, as FINUFFT calls it, on our own plans. FINUFFT thereby follows the choice of FFT
// library and the thread count, and never meets another user inside FFTW's planner.
#ifndef BARTJ_GRID_FFT_H
#define BARTJ_GRID_FFT_H

#include <stdbool.h>

// Makes a FINUFFT that nobody has used yet call these. One that has its FFT built in is left as it is.
// Returns false if the library could not be changed.
bool grid_fft_install(void* handle);
bool grid_fft_is_installed(void* handle);

// Whether a transform failed on this thread since the last call. FFTW's interface has no way to say so.
bool grid_fft_failed(void);

// How many transforms FINUFFT has run here.
long grid_fft_count(void);

#endif

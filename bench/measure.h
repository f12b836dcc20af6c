// Clocks and scratch files for the benchmarks.
#ifndef ATC_BENCH_MEASURE_H
#define ATC_BENCH_MEASURE_H

#include "attacca/base.h"

// Processor time in microseconds: of this thread, and of all the threads.
double thread_microseconds(void);
double process_microseconds(void);

// Leaves the values sorted.
double median(double *values, size_t count);

// Ends the program, naming `what`, unless all is well.
void require(bool condition, const char *what);

// A path in a temporary folder that is removed at exit. The string lives until then.
const char *scratch_path(const char *name);

#endif

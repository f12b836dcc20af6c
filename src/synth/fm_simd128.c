#include "base/cpu.h"

#if ATC_SIMD128
#define ATC_VECTOR_SIMD128
#include "synth/fm_kernel.h"
#endif

#include "base/cpu.h"

#if ATC_X86
#define ATC_VECTOR_AVX2
#include "synth/fm_kernel.h"
#endif

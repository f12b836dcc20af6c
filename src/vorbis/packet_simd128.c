#include "base/cpu.h"

#if ATC_SIMD128
#define ATC_VECTOR_SIMD128
#include "vorbis/packet_kernel.h"
#endif

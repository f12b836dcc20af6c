#include "base/cpu.h"

#if ATC_X86
#define ATC_VECTOR_AVX2
#include "vorbis/packet_kernel.h"
#endif

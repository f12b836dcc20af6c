#include "dsp/mix_kernels.h"

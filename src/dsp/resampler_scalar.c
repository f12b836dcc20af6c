#include "dsp/resampler_kernel.h"

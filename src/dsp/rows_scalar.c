#include "dsp/rows_kernels.h"

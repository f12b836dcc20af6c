#include "synth/fm_kernel.h"

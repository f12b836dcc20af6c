#include "vorbis/packet_kernel.h"

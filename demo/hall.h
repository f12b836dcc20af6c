// The room that the demo is played in, which gives its stems their tails.
#ifndef DEMO_HALL_H
#define DEMO_HALL_H

#include <stdint.h>

// Adds reverberation to stereo, in place.
void demo_add_hall(float *samples, int64_t frames, float amount);

#endif

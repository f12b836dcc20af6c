// Passing the music from one director to another whose plan is an edited version of its own. The
// change happens as a pass begins: the old one's tails ring out, and the new one plays that pass.
#ifndef ATC_DIRECTOR_HANDOVER_H
#define ATC_DIRECTOR_HANDOVER_H

#include "director/director.h"

// Keeps `heir`, which is idle, on the same clock, with a voice waiting where `playing` goes next,
// so that its audio is read in time.
void atc_director_shadow(atc_director *heir, const atc_director *playing);

// Whether the frame that `playing` has just stepped is one to hand over on. If so, the heir's
// waiting voice is the pass that begins on it, and `voice` is that, or -1 when the music is idle.
// With `midway`, so is any frame of a pass on which no pickup is sounding.
bool atc_director_can_hand_over(atc_director *heir, const atc_director *playing, bool midway,
                                int32_t *voice);

// `buffer` has atc_memory_capacity of the playing plan.
void atc_director_hand_over(atc_director *heir, atc_director *playing, void *buffer, size_t size);

#endif

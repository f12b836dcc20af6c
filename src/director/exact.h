// The rest of a director's state, to the frame. It fits only the plan that it came from.
#ifndef ATC_DIRECTOR_EXACT_H
#define ATC_DIRECTOR_EXACT_H

#include "base/archive.h"
#include "director/director.h"

// Differs between two plans if one's exact state could be wrong in the other.
uint64_t atc_plan_fingerprint(const atc_plan *plan);

// Writes or reads. A read state is checked well enough to be safe to run, whatever the bytes were.
void atc_archive_director(atc_archive *archive, atc_director *director);

// A ramp between 0 and `highest`, on a clock that stands at `now`.
void atc_archive_ramp(atc_archive *archive, atc_ramp *ramp, int64_t now, float highest);

#endif

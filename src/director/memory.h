// The part of a director's state that still means something in an edited version of the music:
// everything goes by id and in beats. Saved games and reloading both carry it across.
#ifndef ATC_DIRECTOR_MEMORY_H
#define ATC_DIRECTOR_MEMORY_H

#include "base/archive.h"
#include "director/director.h"

// Parameters, layer levels, the seed, resume points, cooldowns and picks. What the reader's music
// does not have is passed over.
void atc_write_memory(atc_archive *archive, const atc_director *director);
void atc_read_memory(atc_archive *archive, atc_director *director);

// The most that atc_write_memory can write.
size_t atc_memory_capacity(const atc_plan *plan);

// Where the music is. Reading starts an idle director there, and is false if that place is gone.
void atc_write_place(atc_archive *archive, const atc_director *director);
bool atc_read_place(atc_archive *archive, atc_director *director);

// A goto or stop that has not landed.
void atc_write_request(atc_archive *archive, const atc_director *director);
void atc_read_request(atc_archive *archive, atc_director *director);

void atc_skip_place_and_request(atc_archive *archive);

// A call's settings, with its entry marker as an index.
void atc_archive_call(atc_archive *archive, atc_plan_move *call);

// The index of a section of the given kind, or -1.
int32_t atc_section_of_kind(const atc_plan *plan, const char *id, atc_section_kind kind);

// The frame of a beat, which starts the section over if it has become too short for that.
int64_t atc_frame_of_kept_beat(const atc_plan_section *section, double beat);

#endif

// A stretch of a song as frames: part of the timeline, or of a section on the section's own grid.
// It decides what sounds there, for live play, the bake and the bake's hashes alike. All of it is
// fit for the audio thread.
#ifndef ATC_ENGINE_PASSAGE_H
#define ATC_ENGINE_PASSAGE_H

#include "attacca/player.h"
#include "effects/effect.h"
#include "sequence/chase.h"
#include "song/song.h"

typedef struct atc_passage {
    const atc_song *song;
    int32_t section; // -1 for the timeline; otherwise frames count from its downbeat
    int32_t sample_rate;
    int64_t from, to; // notes are released at `to`
} atc_passage;

// All of a section, with its pickup.
atc_passage atc_section_passage(const atc_song *song, int32_t section, int32_t sample_rate);

const atc_song_maps *atc_passage_maps(const atc_passage *passage);
int64_t atc_passage_frame(const atc_passage *passage, double tick);
double atc_passage_tick(const atc_passage *passage, int64_t frame);

// The music on a frame, for effects and plugins. Returns for how many frames its tempo holds.
int64_t atc_passage_context(const atc_passage *passage, int64_t frame, atc_effect_context *context);

// The timeline's first beat on or after a frame, as its event.
atc_event atc_timeline_beat_from(const atc_song *song, int32_t sample_rate, int64_t frame);

// Frames of a passage, and ticks outside which nothing can fall on them.
typedef struct atc_slice {
    const atc_passage *passage;
    int64_t from, to;
    double first_tick, last_tick;
} atc_slice;

// It ends by the passage's end.
atc_slice atc_slice_of(const atc_passage *passage, int64_t from, int64_t to);

typedef struct atc_placed_event {
    const atc_song_event *event; // null before the first
    int64_t frame, end;          // a note lasts at least one frame
} atc_placed_event;

// Steps through a track's controllers, and those of its notes that are the passage's own. Start
// from `{0}`.
bool atc_slice_next_event(const atc_slice *slice, const atc_song_track *track,
                          atc_placed_event *placed);

// The same for the notes that began before the slice and are still held when it begins.
bool atc_slice_next_held(const atc_slice *slice, const atc_song_track *track,
                         atc_placed_event *placed);

// Adds to a channel of `chase`, which is clear, what the track's controllers have set before the
// slice begins.
void atc_slice_chase(const atc_slice *slice, const atc_song_track *track, int32_t channel,
                     atc_chase *chase);

// Steps through the indexes of the track's audio clips that may sound in the slice. Start from -1,
// which also follows the last.
int32_t atc_slice_next_clip(const atc_slice *slice, const atc_song_track *track, int32_t index);

// The frames [from, to) of the slice.
typedef struct atc_placed_clip {
    int64_t from, to;
} atc_placed_clip;

// For a clip that atc_slice_next_clip gave: false unless it does sound there.
bool atc_slice_clip(const atc_slice *slice, const atc_song_clip *clip, atc_placed_clip *placed);

// How far a clip has been followed through the sections, at one sample rate. Start from `{0}`.
typedef struct atc_clip_trail {
    const atc_song_clip *clip;
    double tick;
    int64_t frames;
} atc_clip_trail;

// For a clip that sounds in the passage: the frame of its file that lies on frame 0.
int64_t atc_clip_offset(const atc_passage *passage, const atc_song_clip *clip,
                        atc_clip_trail *trail);

// The first frame of the passage on which a track has anything to play, or ATC_NEVER.
int64_t atc_passage_first_sound(const atc_passage *passage, const atc_song_track *track);

#endif

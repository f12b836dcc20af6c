// One voice's way through a sound that is in a file: a cursor with a page cache of its own.
#ifndef ATC_MIXER_STREAM_H
#define ATC_MIXER_STREAM_H

#include "mixer/sound.h"
#include "stream/cursor.h"

typedef struct atc_stream {
    atc_cursor_pool pool;
    atc_cursor cursor;
    atc_window loop_window;   // what follows a jump back
    int64_t review_at;        // the frame at which its pages are next moved along
    struct atc_stream *older; // among all of a mixer's
} atc_stream;

// On a zeroed stream, which needs closing whatever the result. A `read_ahead` of 0 makes it read
// its pages itself as it needs them.
atc_status atc_stream_init(atc_stream *stream, atc_arena *arena, const atc_sound *sound,
                           int64_t read_ahead);
void atc_stream_close(atc_stream *stream);

// Audio thread. Keeps the pages from `frame` on coming, and those from `loop_start` unless that is
// negative.
void atc_stream_expect(atc_stream *stream, const atc_sound *sound, int64_t frame,
                       int64_t loop_start);

// Audio thread. The frames from `frame` on that lie together, of which there is at least one.
atc_block atc_stream_read(atc_stream *stream, int64_t frame, int32_t most);

#endif

// The messages of a range of frames, with no state.
#include "base/sized.h"
#include "sequence/scan.h"

static atc_message message_of(const atc_timeline *timeline, const atc_cue *cue) {
    atc_message message = timeline->messages[cue->event];
    const bool note = message.type == ATC_MESSAGE_NOTE_ON;
    message.value = cue->value;
    if (cue->is_end) {
        message = atc_message_make(ATC_MESSAGE_NOTE_OFF, message.channel, message.number,
                                   timeline->note_ends[cue->event].velocity);
    }
    message.note_id = note ? (uint32_t)cue->event + 1 : 0;
    return message;
}

atc_status atc_timeline_query(const atc_timeline *timeline, const atc_timeline_range *range,
                              atc_message *messages, size_t capacity, size_t *count) {
    atc_timeline_range ours = atc_timeline_range_defaults();
    ATC_TRY(atc_sized_read(&ours, sizeof ours, range));
    if (timeline == NULL || range == NULL || count == NULL || (messages == NULL && capacity > 0) ||
        ours.sample_rate < ATC_MIN_SAMPLE_RATE || ours.sample_rate > ATC_MAX_SAMPLE_RATE ||
        ours.start < -ATC_NEVER || ours.start > ATC_NEVER) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_grooves grooves = {.change = -ATC_NEVER};
    ATC_TRY(atc_groove_read(&grooves.after, ours.groove));
    grooves.reach = atc_groove_reach(&grooves.after, timeline->ppq);
    const atc_stretch all = {.to = ATC_NEVER, .latest = ATC_NEVER};
    const atc_beat_clock clock =
        atc_beat_clock_make(&timeline->tempo_map, timeline->ppq, ours.sample_rate);
    atc_batch batch;
    batch.after = atc_mark_before(atc_beat_clock_first_from(&clock, ours.start));
    batch.limit = atc_beat_clock_first_from(&clock, ours.start + ours.frames);
    *count = 0;
    do {
        batch.count = 0;
        atc_scan_starts(timeline, &grooves, &all, &batch);
        atc_scan_ends(timeline, &grooves, &all, &batch);
        for (int32_t i = 0; i < batch.count; i++, ++*count) {
            batch.after = batch.cues[i].mark;
            if (*count < capacity) {
                messages[*count] = message_of(timeline, &batch.cues[i]);
                messages[*count].offset =
                    (uint32_t)(atc_beat_clock_frame(&clock, batch.after.position) - ours.start);
            }
        }
    } while (batch.count == ATC_BATCH_CUES);
    return *count > capacity ? ATC_BUFFER_TOO_SMALL : ATC_OK;
}

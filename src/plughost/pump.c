#include "plughost/pump.h"

#include "base/thread.h"
#include "plughost/window.h"

#include <sched.h>
#include <stdlib.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

struct atc_pump {
    atc_unit *unit;
    atc_wire *wire;
    int32_t lead;
    pthread_mutex_t lock;
    atomic_bool hold_wanted;
    uint32_t edits_settled; // the main thread's
    uint32_t blocks_taken, events_taken;
    int64_t frames_done;
    int64_t steady_frame;
    bool reset_due;
    atc_effect_context context; // after the last block
    float *wrapped[4];          // for input that runs over the ring's end
    atc_unit_event events[ATC_UNIT_EVENTS];
    uint8_t sysex[sizeof(uint64_t) * ATC_WIRE_EVENTS];
};

void atc_flush_denormals(void) {
#ifdef __SSE__
    _mm_setcsr(_mm_getcsr() | 0x8040U);
#elif defined(__aarch64__)
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(control | 1U << 24U));
#endif
}

// Events of blocks that were skipped come on the first frame.
static int32_t gather_events(atc_pump *pump, const atc_wire_block *block) {
    int32_t count = atc_unit_take_edits(pump->unit, pump->events);
    uint32_t sysex_start = 0;
    uint32_t sysex_end = 0;
    uint32_t offset = 0;
    const uint32_t waiting = atomic_load(&pump->wire->events_written) - pump->events_taken;
    for (uint32_t i = 0; i < waiting && i < ATC_WIRE_EVENTS; i++, pump->events_taken++) {
        const atc_wire_event event = pump->wire->events[pump->events_taken % ATC_WIRE_EVENTS];
        if (event.frame >= block->frame + block->frames) {
            break;
        }
        offset = (uint32_t)atc_max64(event.frame - block->frame, offset);
        atc_unit_event next = {{offset, event.type, event.channel, event.number, .value = 0},
                               event.parameter,
                               event.value};
        if (event.type == ATC_WIRE_SYSEX_PART || event.type == ATC_MESSAGE_SYSEX) {
            memcpy(pump->sysex + sysex_end, event.bytes, sizeof event.bytes);
            sysex_end += (uint32_t)atc_min32(event.number, sizeof event.bytes);
            next.message.data = pump->sysex + sysex_start;
            next.message.data_size = sysex_end - sysex_start;
        } else if (event.type == ATC_WIRE_PARAMETER) {
            atomic_fetch_add(&pump->unit->changes, 1);
        } else {
            next.message.value = (float)event.value;
        }
        if (event.type != ATC_WIRE_SYSEX_PART) {
            pump->events[count++] = next;
            sysex_start = sysex_end;
        }
    }
    atomic_store(&pump->wire->events_taken, pump->events_taken);
    return count;
}

static void play(atc_pump *pump, const atc_wire_block *block) {
    atc_wire *wire = pump->wire;
    const float *audio[4] = {NULL};
    const int64_t at = block->frame & (ATC_WIRE_FRAMES - 1);
    for (int32_t i = 0; i < (block->side_chain ? 4 : 2); i++) {
        audio[i] = wire->input[i] + at;
        if (at + block->frames > ATC_WIRE_FRAMES) {
            atc_wire_read(wire->input[i], block->frame, pump->wrapped[i], block->frames);
            audio[i] = pump->wrapped[i];
        }
    }
    if (pump->reset_due) {
        pump->reset_due = false;
        pump->unit->format->reset(pump->unit);
    }
    const int32_t event_count = gather_events(pump, block);
    const float *result[2];
    atc_unit_process(pump->unit,
                     &(atc_unit_block){block->frames, pump->steady_frame, block->context,
                                       pump->events, event_count, block->jump_offset, block->jump},
                     audio, result);
    pump->steady_frame += block->frames;
    pump->context =
        atc_effect_context_after(&block->context, block->frames, pump->unit->setup.sample_rate);
    const int32_t gap = (int32_t)atc_min64(block->frame - pump->frames_done, ATC_WIRE_FRAMES / 2);
    for (int32_t side = 0; side < 2; side++) {
        atc_wire_write(wire->output[side], block->frame - gap, NULL, gap);
        atc_wire_write(wire->output[side], block->frame, result[side], block->frames);
    }
    pump->frames_done = block->frame + block->frames;
}

// Live, a block that is long overdue is skipped, so that a plugin that has stalled catches up.
static void take_block(atc_pump *pump, uint32_t written) {
    atc_wire *wire = pump->wire;
    const atc_wire_block block = wire->blocks[pump->blocks_taken % ATC_WIRE_BLOCKS];
    if (block.frames < 1 || block.frames > pump->unit->setup.block_frames) {
        abort();
    }
    pump->reset_due |= block.reset;
    if (pump->unit->setup.offline ||
        wire->blocks[(written - 1) % ATC_WIRE_BLOCKS].frame - block.frame <= 2 * pump->lead) {
        play(pump, &block);
        atomic_store(&wire->frames_done, pump->frames_done);
    }
    atomic_store(&wire->blocks_taken, ++pump->blocks_taken);
    if (pump->frames_done >= atomic_load(&wire->wake_program_at)) {
        atomic_store(&wire->wake_program_at, ATC_NEVER);
        atc_wire_wake(&wire->blocks_taken);
    }
}

// Edits, its window's too, reach a plugin only with sound, and some ignore a block of no frames.
static void deliver_edits(atc_pump *pump) {
    atc_unit_block block = {1, pump->steady_frame++, pump->context, pump->events,
                            .event_count = atc_unit_take_edits(pump->unit, pump->events)};
    block.context.playing = false;
    const float *result[2];
    atc_unit_process(pump->unit, &block, (const float *const[4]){NULL}, result);
}

static void lock_for_audio(atc_pump *pump) {
    // A mutex is not fair, and this thread could take it back for ever.
    while (atomic_load(&pump->hold_wanted)) {
        atc_sleep_microseconds(500);
    }
    (void)pthread_mutex_lock(&pump->lock);
}

static void *run(void *context) {
    atc_pump *pump = context;
    atc_wire *wire = pump->wire;
    const int64_t idle_nanoseconds =
        20000000 + INT64_C(1000000000) * pump->lead / pump->unit->setup.sample_rate;
    atc_unit_on_audio_thread = true;
    atc_flush_denormals();
    for (int64_t idle_since = 0;;) {
        uint32_t written = atomic_load(&wire->blocks_written);
        if (written != pump->blocks_taken) {
            lock_for_audio(pump);
            take_block(pump, written);
            (void)pthread_mutex_unlock(&pump->lock);
            idle_since = ATC_NEVER;
            continue;
        }
        const int64_t now = atc_clock_nanoseconds();
        idle_since = atc_min64(idle_since, now);
        if (now - idle_since > idle_nanoseconds &&
            (atc_ring_waiting(&pump->unit->edits) > 0 || atc_window_is_open())) {
            lock_for_audio(pump);
            deliver_edits(pump);
            (void)pthread_mutex_unlock(&pump->lock);
        }
        atomic_store(&wire->host_asleep, 1);
        atc_wire_sleep(&wire->blocks_written, written, 50);
    }
    return NULL;
}

atc_pump *atc_pump_start(atc_unit *unit, atc_wire *wire, int32_t lead) {
    atc_pump *pump = atc_must(calloc(1, sizeof *pump));
    pump->unit = unit;
    pump->wire = wire;
    pump->lead = lead;
    pump->steady_frame = unit->setup.block_frames; // after the warm-up
    pump->context = (atc_effect_context){.tempo = 120, .numerator = 4, .denominator = 4};
    for (size_t i = 0; i < ATC_COUNT(pump->wrapped); i++) {
        pump->wrapped[i] = atc_must(calloc((size_t)unit->setup.block_frames, sizeof(float)));
    }
    atomic_store(&wire->blocks_taken, 0);
    atomic_store(&wire->events_taken, 0);
    atomic_store(&wire->frames_done, 0);
    atomic_store(&wire->wake_program_at, ATC_NEVER);
    pthread_t thread;
    if (pthread_mutex_init(&pump->lock, NULL) != 0 ||
        pthread_create(&thread, NULL, run, pump) != 0) {
        abort();
    }
    if (!unit->setup.offline) { // granted only to users who are set up for audio work
        (void)pthread_setschedparam(thread, SCHED_RR, &(struct sched_param){.sched_priority = 1});
    }
    return pump;
}

void atc_pump_hold(atc_pump *pump) {
    atomic_store(&pump->hold_wanted, true);
    (void)pthread_mutex_lock(&pump->lock);
    atomic_store(&pump->hold_wanted, false);
}

void atc_pump_release(atc_pump *pump) {
    (void)pthread_mutex_unlock(&pump->lock);
}

void atc_pump_settle(atc_pump *pump) {
    const uint32_t mark = atc_ring_written(&pump->unit->edits);
    if (mark == pump->edits_settled) {
        return;
    }
    while (!atc_ring_passed(&pump->unit->edits, mark)) {
        atc_wire_wake(&pump->wire->blocks_written);
        atc_sleep_microseconds(2000);
    }
    atc_pump_hold(pump);
    atc_pump_release(pump);
    pump->edits_settled = mark;
}

// A VST3's state in a song: the component's and then the controller's, each after its length in
// four little-endian bytes.
#include "plughost/vst3.h"

#include <stdlib.h>

#define LENGTH_BYTES 4

typedef struct stream {
    const struct v3_bstream *functions;
    atc_bytes bytes;
    size_t position;
} stream;

static v3_result read_stream(void *object, void *buffer, int32_t wanted, int32_t *done) {
    stream *self = object;
    const int64_t left = (int64_t)self->bytes.size - (int64_t)self->position;
    const int32_t count = (int32_t)atc_max64(0, atc_min64(wanted, left));
    if (count > 0) {
        memcpy(buffer, self->bytes.data + self->position, (size_t)count);
        self->position += (size_t)count;
    }
    if (done != NULL) {
        *done = count;
    }
    return V3_OK;
}

static v3_result write_stream(void *object, void *buffer, int32_t count, int32_t *done) {
    stream *self = object;
    if (count < 0) {
        return V3_INVALID_ARG;
    }
    atc_bytes_write(&self->bytes, self->position, buffer, (size_t)count);
    self->position += (size_t)count;
    if (done != NULL) {
        *done = count;
    }
    return V3_OK;
}

static v3_result tell(void *object, int64_t *position) {
    if (position != NULL) {
        *position = (int64_t)((stream *)object)->position;
    }
    return V3_OK;
}

static v3_result seek(void *object, int64_t offset, int32_t mode, int64_t *position) {
    stream *self = object;
    if (mode != V3_SEEK_SET) {
        offset += (int64_t)(mode == V3_SEEK_CUR ? self->position : self->bytes.size);
    }
    if (offset < 0) {
        return V3_INVALID_ARG;
    }
    self->position = (size_t)offset;
    return tell(self, position);
}

ATC_VST3_QUERY(query_stream, v3_bstream_iid)

static struct v3_bstream **rewound(stream *self) {
    static const struct v3_bstream functions = {ATC_VST3_UNCOUNTED(query_stream),
                                                .read = read_stream, .write = write_stream,
                                                .seek = seek, .tell = tell};
    self->functions = &functions;
    self->position = 0;
    return (void *)self;
}

bool atc_vst3_save(atc_unit *unit, atc_bytes *state) {
    const atc_vst3 *self = (atc_vst3 *)unit;
    stream parts[2] = {0};
    const bool saved = (*self->component)->get_state(self->component, rewound(&parts[0])) == V3_OK;
    if (self->separate_controller &&
        (*self->controller)->get_state(self->controller, rewound(&parts[1])) != V3_OK) {
        parts[1].bytes.size = 0;
    }
    for (size_t i = 0; i < ATC_COUNT(parts); i++) {
        atc_bytes_add_number(state, parts[i].bytes.size, LENGTH_BYTES);
        atc_bytes_write(state, state->size, parts[i].bytes.data, parts[i].bytes.size);
        free(parts[i].bytes.data);
    }
    return saved;
}

static bool split(const atc_bytes *state, stream parts[2]) {
    size_t at = 0;
    for (size_t i = 0; i < 2; i++) {
        if (state->size - at < LENGTH_BYTES) {
            return false;
        }
        const size_t length = atc_bytes_number_at(state, at, LENGTH_BYTES);
        at += LENGTH_BYTES;
        if (state->size - at < length) {
            return false;
        }
        atc_bytes_write(&parts[i].bytes, 0, state->data + at, length);
        at += length;
    }
    return true;
}

bool atc_vst3_restore(atc_unit *unit, const atc_bytes *state) {
    const atc_vst3 *self = (atc_vst3 *)unit;
    stream parts[2] = {0};
    bool restored = split(state, parts);
    if (restored && parts[0].bytes.size > 0) {
        restored = (*self->component)->set_state(self->component, rewound(&parts[0])) == V3_OK;
        if (restored && self->separate_controller) {
            (void)(*self->controller)->set_component_state(self->controller, rewound(&parts[0]));
        }
    }
    if (restored && parts[1].bytes.size > 0 && self->separate_controller) {
        (void)(*self->controller)->set_state(self->controller, rewound(&parts[1]));
    }
    free(parts[0].bytes.data);
    free(parts[1].bytes.data);
    return restored;
}

void atc_vst3_share_state(atc_vst3 *self) {
    stream own = {0};
    if ((*self->component)->get_state(self->component, rewound(&own)) == V3_OK) {
        (void)(*self->controller)->set_component_state(self->controller, rewound(&own));
    }
    free(own.bytes.data);
}

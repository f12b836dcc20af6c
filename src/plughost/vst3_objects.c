// The host application, and the messages that it makes for a component and its controller.
#include "plughost/vst3.h"

#include <stdlib.h>

void *atc_vst3_query(void *object, const v3_tuid id) {
    struct v3_funknown **unknown = object;
    void *found = NULL;
    return unknown != NULL && (*unknown)->query_interface(unknown, id, &found) == V3_OK ? found
                                                                                        : NULL;
}

void atc_vst3_release(void *object) {
    struct v3_funknown **unknown = object;
    if (unknown != NULL) {
        (void)(*unknown)->unref(unknown);
    }
}

v3_result atc_vst3_offer(void *self, const v3_tuid own, const v3_tuid asked, void **object) {
    if (!v3_tuid_match(asked, own) && !v3_tuid_match(asked, v3_funknown_iid)) {
        *object = NULL;
        return V3_NO_INTERFACE;
    }
    struct v3_funknown **unknown = self;
    (void)(*unknown)->ref(unknown);
    *object = self;
    return V3_OK;
}

uint32_t atc_vst3_uncounted(void *self) {
    (void)self;
    return 1;
}

// ---- Attributes

typedef enum attribute_type {
    WHOLE,
    REAL,
    TEXT,
    BINARY,
} attribute_type;

typedef struct attribute {
    struct attribute *next;
    char *id;
    attribute_type type;
    atc_bytes value;
} attribute;

// A message and its attributes are one allocation with one count.
typedef struct message {
    const struct v3_message *as_message;
    const struct v3_attribute_list *as_list;
    _Atomic uint32_t references;
    char *id;
    attribute *attributes;
} message;

static v3_result put(void *list, const char *id, attribute_type type, const void *data,
                     size_t size) {
    message *self = ATC_OWNER(list, message, as_list);
    if (id == NULL || (data == NULL && size > 0)) {
        return V3_INVALID_ARG;
    }
    attribute *found = self->attributes;
    while (found != NULL && strcmp(found->id, id) != 0) {
        found = found->next;
    }
    if (found == NULL) {
        found = atc_must(malloc(sizeof *found));
        *found = (attribute){.next = self->attributes, .id = atc_must(strdup(id))};
        self->attributes = found;
    }
    found->type = type;
    found->value.size = 0;
    atc_bytes_write(&found->value, 0, data, size);
    return V3_OK;
}

static const atc_bytes *find(void *list, const char *id, attribute_type type) {
    for (const attribute *found = ATC_OWNER(list, message, as_list)->attributes;
         found != NULL && id != NULL; found = found->next) {
        if (found->type == type && strcmp(found->id, id) == 0) {
            return &found->value;
        }
    }
    return NULL;
}

static v3_result get(void *list, const char *id, attribute_type type, void *out, size_t room) {
    const atc_bytes *value = find(list, id, type);
    if (value == NULL) {
        return V3_FALSE;
    }
    memcpy(out, value->data, value->size < room ? value->size : room);
    return V3_OK;
}

static v3_result set_whole(void *list, const char *id, int64_t value) {
    return put(list, id, WHOLE, &value, sizeof value);
}

static v3_result get_whole(void *list, const char *id, int64_t *value) {
    return get(list, id, WHOLE, value, sizeof *value);
}

static v3_result set_real(void *list, const char *id, double value) {
    return put(list, id, REAL, &value, sizeof value);
}

static v3_result get_real(void *list, const char *id, double *value) {
    return get(list, id, REAL, value, sizeof *value);
}

static v3_result set_text(void *list, const char *id, const int16_t *text) {
    size_t length = 0;
    while (text != NULL && text[length] != 0) {
        length++;
    }
    return put(list, id, TEXT, text, (length + 1) * sizeof *text);
}

static v3_result get_text(void *list, const char *id, int16_t *text, uint32_t bytes) {
    return get(list, id, TEXT, text, bytes);
}

static v3_result set_binary(void *list, const char *id, const void *data, uint32_t size) {
    return put(list, id, BINARY, data, size);
}

static v3_result get_binary(void *list, const char *id, const void **data, uint32_t *size) {
    const atc_bytes *value = find(list, id, BINARY);
    *data = value != NULL ? value->data : NULL;
    *size = value != NULL ? (uint32_t)value->size : 0;
    return value != NULL ? V3_OK : V3_FALSE;
}

// ---- Messages

static uint32_t retain_message(void *object) {
    return atomic_fetch_add(&((message *)object)->references, 1) + 1;
}

static uint32_t release_message(void *object) {
    message *self = object;
    const uint32_t left = atomic_fetch_sub(&self->references, 1) - 1;
    if (left == 0) {
        for (attribute *item = self->attributes, *next = NULL; item != NULL; item = next) {
            next = item->next;
            free(item->id);
            free(item->value.data);
            free(item);
        }
        free(self->id);
        free(self);
    }
    return left;
}

static uint32_t retain_list(void *list) {
    return retain_message(ATC_OWNER(list, message, as_list));
}

static uint32_t release_list(void *list) {
    return release_message(ATC_OWNER(list, message, as_list));
}

static const char *get_id(void *object) {
    return ((message *)object)->id;
}

static void set_id(void *object, const char *id) {
    message *self = object;
    char *copy = id != NULL ? atc_must(strdup(id)) : NULL;
    free(self->id);
    self->id = copy;
}

static v3_attribute_list **get_attributes(void *object) {
    return (void *)&((message *)object)->as_list;
}

ATC_VST3_QUERY(query_message, v3_message_iid)
ATC_VST3_QUERY(query_list, v3_attribute_list_iid)

static v3_result create_object(void *application, v3_tuid class_id, v3_tuid id, void **object) {
    static const struct v3_message message_functions = {
        .query_interface = query_message,
        .ref = retain_message,
        .unref = release_message,
        .get_message_id = get_id,
        .set_message_id = set_id,
        .get_attributes = get_attributes,
    };
    static const struct v3_attribute_list list_functions = {
        .query_interface = query_list,
        .ref = retain_list,
        .unref = release_list,
        .set_int = set_whole,
        .get_int = get_whole,
        .set_float = set_real,
        .get_float = get_real,
        .set_string = set_text,
        .get_string = get_text,
        .set_binary = set_binary,
        .get_binary = get_binary,
    };
    (void)application;
    (void)class_id;
    *object = NULL;
    if (!v3_tuid_match(id, v3_message_iid) && !v3_tuid_match(id, v3_attribute_list_iid)) {
        return V3_FALSE;
    }
    message *self = atc_must(malloc(sizeof *self));
    *self =
        (message){.as_message = &message_functions, .as_list = &list_functions, .references = 1};
    *object = v3_tuid_match(id, v3_message_iid) ? (void *)self : get_attributes(self);
    return V3_OK;
}

// ---- The application

static v3_result get_name(void *application, v3_str_128 name) {
    static const char own[] = "Attacca";
    (void)application;
    for (size_t i = 0; i < sizeof own; i++) {
        name[i] = (unsigned char)own[i];
    }
    return V3_OK;
}

static v3_result query_application(void *self, const v3_tuid asked, void **object) {
    return v3_tuid_match(asked, v3_run_loop_iid)
               ? atc_vst3_offer(atc_vst3_run_loop(), asked, asked, object)
               : atc_vst3_offer(self, v3_host_application_iid, asked, object);
}

struct v3_funknown **atc_vst3_application(void) {
    static const struct v3_host_application functions = {ATC_VST3_UNCOUNTED(query_application),
                                                         .get_name = get_name,
                                                         .create_instance = create_object};
    static const struct v3_host_application *application = &functions;
    return (void *)&application;
}

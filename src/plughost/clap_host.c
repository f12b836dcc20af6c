// What a CLAP plugin may ask of us.
#include "plughost/clap.h"

#include "plughost/loop.h"
#include "plughost/window.h"

#include <poll.h>

// From CLAP's specification: the packaged headers leave this extension out.
#define DESCRIPTORS_ID "clap.posix-fd-support"
enum {
    DESCRIPTOR_READ = 1,
    DESCRIPTOR_WRITE = 2,
    DESCRIPTOR_ERROR = 4,
};
typedef struct plugin_descriptors {
    void (*on_ready)(const clap_plugin_t *plugin, int descriptor, uint32_t flags);
} plugin_descriptors;
typedef struct host_descriptors {
    bool (*add)(const clap_host_t *host, int descriptor, uint32_t flags);
    bool (*modify)(const clap_host_t *host, int descriptor, uint32_t flags);
    bool (*remove)(const clap_host_t *host, int descriptor);
} host_descriptors;

static atc_clap *owner(const clap_host_t *host) {
    return host->host_data;
}

static void do_nothing(const clap_host_t *host) {
    (void)host;
}

static bool refuse(const clap_host_t *host) {
    (void)host;
    return false;
}

static void request_restart(const clap_host_t *host) {
    atomic_store(&owner(host)->unit.restart_wanted, true);
}

static void request_callback(const clap_host_t *host) {
    atomic_store(&owner(host)->callback_wanted, true);
}

static void mark_changed(const clap_host_t *host) {
    atomic_fetch_add(&owner(host)->unit.changes, 1);
}

static void rescan(const clap_host_t *host, clap_param_rescan_flags flags) {
    (void)flags;
    mark_changed(host);
}

static void clear(const clap_host_t *host, clap_id parameter, clap_param_clear_flags flags) {
    (void)host;
    (void)parameter;
    (void)flags;
}

// An edit of no parameter: it only brings about a block.
static void request_flush(const clap_host_t *host) {
    atc_unit_send_edit(&owner(host)->unit, CLAP_INVALID_ID, 0);
}

static bool is_main_thread(const clap_host_t *host) {
    return !atc_unit_on_audio_thread && pthread_equal(pthread_self(), owner(host)->main_thread);
}

static bool is_audio_thread(const clap_host_t *host) {
    (void)host;
    return atc_unit_on_audio_thread;
}

static void fire_timer(const atc_watch *watch, short events) {
    (void)events;
    const atc_clap *self = watch->object;
    const clap_plugin_timer_support_t *timers =
        atc_clap_extension(&self->unit, CLAP_EXT_TIMER_SUPPORT);
    if (timers != NULL) {
        timers->on_timer(self->plugin, (clap_id)watch->key);
    }
}

static bool add_timer(const clap_host_t *host, uint32_t milliseconds, clap_id *id) {
    *id = ++owner(host)->timers_made;
    return atc_loop_add((atc_watch){fire_timer, owner(host), *id, -1, 0, milliseconds});
}

static bool remove_timer(const clap_host_t *host, clap_id id) {
    return atc_loop_remove(fire_timer, owner(host), id);
}

static void fire_descriptor(const atc_watch *watch, short events) {
    const atc_clap *self = watch->object;
    const plugin_descriptors *descriptors = atc_clap_extension(&self->unit, DESCRIPTORS_ID);
    if (descriptors != NULL) {
        descriptors->on_ready(self->plugin, watch->descriptor,
                              ((events & POLLIN) != 0 ? DESCRIPTOR_READ : 0U) |
                                  ((events & POLLOUT) != 0 ? DESCRIPTOR_WRITE : 0U) |
                                  ((events & (POLLERR | POLLHUP)) != 0 ? DESCRIPTOR_ERROR : 0U));
    }
}

static bool remove_descriptor(const clap_host_t *host, int descriptor) {
    return descriptor >= 0 && atc_loop_remove(fire_descriptor, owner(host), descriptor);
}

static bool watch_descriptor(const clap_host_t *host, int descriptor, uint32_t flags) {
    const int events = ((flags & DESCRIPTOR_READ) != 0 ? POLLIN : 0) |
                       ((flags & DESCRIPTOR_WRITE) != 0 ? POLLOUT : 0);
    (void)remove_descriptor(host, descriptor);
    return descriptor >= 0 && atc_loop_add((atc_watch){fire_descriptor, owner(host), descriptor,
                                                       descriptor, (short)events, 0});
}

static bool request_resize(const clap_host_t *host, uint32_t width, uint32_t height) {
    (void)host;
    atc_window_ask_size((atc_view_size){(int32_t)width, (int32_t)height});
    return true;
}

static bool request_hide(const clap_host_t *host) {
    (void)host;
    atc_window_ask_close();
    return true;
}

static void view_closed(const clap_host_t *host, bool destroyed) {
    (void)destroyed;
    (void)request_hide(host);
}

static const void *get_extension(const clap_host_t *host, const char *id) {
    static const clap_host_params_t parameters = {rescan, clear, request_flush};
    static const clap_host_state_t state = {mark_changed};
    static const clap_host_latency_t latency = {do_nothing}; // it is read all the time
    static const clap_host_thread_check_t threads = {is_main_thread, is_audio_thread};
    static const clap_host_timer_support_t timers = {add_timer, remove_timer};
    static const host_descriptors descriptors = {watch_descriptor, watch_descriptor,
                                                 remove_descriptor};
    static const clap_host_gui_t view = {do_nothing, request_resize, refuse, request_hide,
                                         view_closed};
    static const struct {
        const char *id;
        const void *functions;
    } extensions[] = {
        {CLAP_EXT_PARAMS, &parameters},
        {CLAP_EXT_STATE, &state},
        {CLAP_EXT_LATENCY, &latency},
        {CLAP_EXT_THREAD_CHECK, &threads},
        {CLAP_EXT_TIMER_SUPPORT, &timers},
        {DESCRIPTORS_ID, &descriptors},
        {CLAP_EXT_GUI, &view},
    };
    (void)host;
    for (size_t i = 0; i < ATC_COUNT(extensions); i++) {
        if (strcmp(id, extensions[i].id) == 0) {
            return extensions[i].functions;
        }
    }
    return NULL;
}

void atc_clap_init_host(atc_clap *self) {
    self->main_thread = pthread_self();
    self->host = (clap_host_t){.clap_version = CLAP_VERSION_INIT,
                               .host_data = self,
                               .name = "Attacca",
                               .vendor = "Attacca",
                               .url = "",
                               .version = atc_version(),
                               .get_extension = get_extension,
                               .request_restart = request_restart,
                               .request_process = do_nothing,
                               .request_callback = request_callback};
}

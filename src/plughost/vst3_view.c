// A VST3's view, and the frame and run loop that it is given.
#include "plughost/vst3.h"

#include "plughost/loop.h"
#include "plughost/window.h"

#include <poll.h>

static void fire_descriptor(const atc_watch *watch, short events) {
    (void)events;
    v3_event_handler **handler = watch->object;
    (*handler)->on_fd_is_set(handler, watch->descriptor);
}

static void fire_timer(const atc_watch *watch, short events) {
    (void)events;
    v3_timer_handler **handler = watch->object;
    (*handler)->on_timer(handler);
}

static v3_result result_of(bool done) {
    return done ? V3_OK : V3_FALSE;
}

static v3_result add_descriptor(void *loop, v3_event_handler **handler, int descriptor) {
    (void)loop;
    return result_of(handler != NULL && descriptor >= 0 &&
                     atc_loop_add((atc_watch){fire_descriptor, handler, 0, descriptor, POLLIN, 0}));
}

static v3_result remove_descriptors(void *loop, v3_event_handler **handler) {
    (void)loop;
    return result_of(atc_loop_remove(fire_descriptor, handler, ATC_ANY_KEY));
}

static v3_result add_timer(void *loop, v3_timer_handler **handler, uint64_t milliseconds) {
    (void)loop;
    return result_of(handler != NULL && atc_loop_add((atc_watch){fire_timer, handler, 0, -1, 0,
                                                                 (int64_t)milliseconds}));
}

static v3_result remove_timer(void *loop, v3_timer_handler **handler) {
    (void)loop;
    return result_of(atc_loop_remove(fire_timer, handler, ATC_ANY_KEY));
}

ATC_VST3_QUERY(query_loop, v3_run_loop_iid)

void *atc_vst3_run_loop(void) {
    static const struct v3_run_loop functions = {
        ATC_VST3_UNCOUNTED(query_loop),
        .register_event_handler = add_descriptor,
        .unregister_event_handler = remove_descriptors,
        .register_timer = add_timer,
        .unregister_timer = remove_timer,
    };
    static const struct v3_run_loop *loop = &functions;
    return &loop;
}

static atc_view_size size_of(const struct v3_view_rect *rectangle) {
    return (atc_view_size){rectangle->right - rectangle->left, rectangle->bottom - rectangle->top};
}

static v3_result resize_frame(void *frame, struct v3_plugin_view **view,
                              struct v3_view_rect *rectangle) {
    static bool resizing; // a view may ask again from inside on_size
    (void)frame;
    atc_window_ask_size(size_of(rectangle));
    if (!resizing) {
        resizing = true;
        (void)(*view)->on_size(view, rectangle);
        resizing = false;
    }
    return V3_OK;
}

static v3_result query_frame(void *self, const v3_tuid asked, void **object) {
    return v3_tuid_match(asked, v3_run_loop_iid)
               ? query_loop(atc_vst3_run_loop(), asked, object)
               : atc_vst3_offer(self, v3_plugin_frame_iid, asked, object);
}

bool atc_vst3_create_view(atc_unit *unit, atc_view_size *size, bool *resizable) {
    static const struct v3_plugin_frame functions = {ATC_VST3_UNCOUNTED(query_frame),
                                                     .resize_view = resize_frame};
    static const struct v3_plugin_frame *frame = &functions;
    atc_vst3 *self = (atc_vst3 *)unit;
    struct v3_plugin_view **view = (*self->controller)->create_view(self->controller, "editor");
    if (view == NULL ||
        (*view)->is_platform_type_supported(view, V3_VIEW_PLATFORM_TYPE_X11) != V3_TRUE) {
        atc_vst3_release(view);
        return false;
    }
    self->view = view;
    (void)(*view)->set_frame(view, (void *)&frame);
    struct v3_view_rect rectangle = {0, 0, 640, 480};
    (void)(*view)->get_size(view, &rectangle);
    *size = size_of(&rectangle);
    *resizable = (*view)->can_resize(view) == V3_TRUE;
    return true;
}

bool atc_vst3_attach_view(atc_unit *unit, unsigned long window) {
    struct v3_plugin_view **view = ((atc_vst3 *)unit)->view;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the interface passes the id as a pointer
    if ((*view)->attached(view, (void *)window, V3_VIEW_PLATFORM_TYPE_X11) != V3_OK) {
        return false;
    }
    struct v3_view_rect rectangle;
    if ((*view)->get_size(view, &rectangle) == V3_OK) { // some know it only now
        atc_window_ask_size(size_of(&rectangle));
    }
    return true;
}

void atc_vst3_resize_view(atc_unit *unit, atc_view_size wanted) {
    struct v3_plugin_view **view = ((atc_vst3 *)unit)->view;
    struct v3_view_rect rectangle = {0, 0, wanted.width, wanted.height};
    (void)(*view)->check_size_constraint(view, &rectangle);
    (void)(*view)->on_size(view, &rectangle);
}

void atc_vst3_destroy_view(atc_unit *unit) {
    atc_vst3 *self = (atc_vst3 *)unit;
    (void)(*self->view)->removed(self->view);
    (void)(*self->view)->set_frame(self->view, NULL);
    atc_vst3_release(self->view);
    self->view = NULL;
}

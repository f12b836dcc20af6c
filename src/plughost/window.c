#include "plughost/window.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#define LARGEST_SIDE 16384

static struct {
    Display *display;
    Window window;
    Atom close_message;
    atc_view_size size;
    bool resizable;
    atomic_bool open, close_asked;
    _Atomic uint32_t size_asked; // the width above the height, or 0
} shown;

// Xlib's own handler ends the process, and plugins cause harmless errors as their windows close.
static int ignore_error(Display *display, XErrorEvent *error) {
    (void)display;
    (void)error;
    return 0;
}

static atc_view_size possible(atc_view_size size) {
    return (atc_view_size){atc_max32(1, atc_min32(size.width, LARGEST_SIDE)),
                           atc_max32(1, atc_min32(size.height, LARGEST_SIDE))};
}

static void set_size(atc_view_size size) {
    shown.size = size = possible(size);
    XSizeHints hints = {.flags = shown.resizable ? 0 : PMinSize | PMaxSize,
                        .min_width = size.width,
                        .max_width = size.width,
                        .min_height = size.height,
                        .max_height = size.height};
    XSetWMNormalHints(shown.display, shown.window, &hints);
    XResizeWindow(shown.display, shown.window, (unsigned)size.width, (unsigned)size.height);
}

static void create_window(const char *title, atc_view_size size) {
    Display *display = shown.display;
    shown.window = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    set_size(size);
    XSelectInput(display, shown.window, StructureNotifyMask);
    shown.close_message = XInternAtom(display, "WM_DELETE_WINDOW", False);
    XSetWMProtocols(display, shown.window, &shown.close_message, 1);
    XSetClassHint(display, shown.window, &(XClassHint){"attacca", "Attacca"});
    XStoreName(display, shown.window, title);
    XChangeProperty(display, shown.window, XInternAtom(display, "_NET_WM_NAME", False),
                    XInternAtom(display, "UTF8_STRING", False), 8, PropModeReplace,
                    (const unsigned char *)title, (int)strlen(title));
    // The plugin has a connection of its own, and must find the window there.
    XSync(display, False);
}

const char *atc_window_show(atc_unit *unit, const char *title) {
    static const char none[] = "has no window";
    if (!atc_window_is_open()) {
        if (!unit->format->may_have_view(unit)) {
            return none;
        }
        if (shown.display == NULL && (shown.display = XOpenDisplay(NULL)) == NULL) {
            return ATC_WIRE_NO_DISPLAY;
        }
        (void)XSetErrorHandler(ignore_error);
        atc_view_size size = {0};
        if (!unit->format->create_view(unit, &size, &shown.resizable)) {
            return none;
        }
        create_window(title, size);
        atomic_store(&shown.close_asked, false);
        atomic_store(&shown.open, true);
        if (!unit->format->attach_view(unit, shown.window)) {
            atc_window_hide(unit);
            return none;
        }
    }
    XMapRaised(shown.display, shown.window);
    XSync(shown.display, False);
    return NULL;
}

void atc_window_hide(atc_unit *unit) {
    if (atomic_exchange(&shown.open, false)) {
        unit->format->destroy_view(unit);
        XDestroyWindow(shown.display, shown.window);
        XSync(shown.display, True);
        // Not every plugin tells of what was done in its window.
        atomic_fetch_add(&unit->changes, 1);
    }
}

static bool differs(atc_view_size a, atc_view_size b) {
    return a.width != b.width || a.height != b.height;
}

void atc_window_idle(atc_unit *unit) {
    if (!atc_window_is_open()) {
        return;
    }
    const uint32_t asked = atomic_exchange(&shown.size_asked, 0);
    if (asked != 0) {
        set_size((atc_view_size){(int32_t)(asked >> 16U), (int32_t)(asked & 0xFFFFU)});
        XSync(shown.display, False);
    }
    atc_view_size size = shown.size;
    while (XPending(shown.display) > 0) {
        XEvent event;
        XNextEvent(shown.display, &event);
        if (event.type == ConfigureNotify) {
            size = (atc_view_size){event.xconfigure.width, event.xconfigure.height};
        } else if (event.type == ClientMessage &&
                   (Atom)event.xclient.data.l[0] == shown.close_message) {
            atc_window_ask_close();
        }
    }
    if (atomic_load(&shown.close_asked)) {
        atc_window_hide(unit);
    } else if (shown.resizable && differs(size, shown.size)) {
        // Asking again for the size that it settles on would fight a tiling window manager.
        shown.size = size;
        unit->format->resize_view(unit, size);
    }
}

bool atc_window_is_open(void) {
    return atomic_load(&shown.open);
}

void atc_window_ask_size(atc_view_size size) {
    size = possible(size);
    atomic_store(&shown.size_asked, (uint32_t)size.width << 16U | (uint32_t)size.height);
}

void atc_window_ask_close(void) {
    atomic_store(&shown.close_asked, true);
}

// A plugin's window, on a virtual display. With ATTACCA_SCREENSHOTS set to a folder, it leaves a
// picture of each there.
#include "plugin/hosting.h"

#include "base/util.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdlib.h>

static program_run server;
static Display *display;

static int start_display(void **state) {
    (void)state;
    server = program_start(
        WORDS("Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"), NULL);
    char name[32] = "";
    for (int32_t turns = 0; name[0] == '\0'; keep_waiting(&turns)) {
        char *number = read_bytes(server.out_path, NULL);
        if (strchr(number, '\n') != NULL) {
            (void)snprintf(name, sizeof name, ":%ld", strtol(number, NULL, 10));
        }
        free(number);
    }
    display = XOpenDisplay(name);
    // Mesa's threads, which draw and write its cache, race with each other under a sanitizer.
    assert_int_equal(setenv("LP_NUM_THREADS", "0", 1), 0);
    assert_int_equal(setenv("MESA_SHADER_CACHE_DISABLE", "true", 1), 0);
    return display == NULL || setenv("DISPLAY", name, 1) != 0;
}

static int stop_display(void **state) {
    (void)state;
    (void)XCloseDisplay(display);
    return kill(server.pid, SIGTERM) + program_wait(server).status;
}

// None if no child has the title; any will do for a null one.
static Window find_child(Window parent, const char *title) {
    Window unused = None;
    Window found = None;
    Window *children = NULL;
    unsigned count = 0;
    assert_true(XQueryTree(display, parent, &unused, &unused, &children, &count));
    for (unsigned i = 0; i < count; i++) {
        char *name = NULL;
        (void)XFetchName(display, children[i], &name);
        found = title == NULL || (name != NULL && strcmp(name, title) == 0) ? children[i] : found;
        (void)XFree(name);
    }
    (void)XFree(children);
    return found;
}

static void save_picture(XImage *image, const char *name) {
    char path[1024];
    const char *folder = getenv("ATTACCA_SCREENSHOTS");
    (void)snprintf(path, sizeof path, "%s/%s.ppm", folder != NULL ? folder : "", name);
    FILE *file = folder != NULL ? fopen(path, "wb") : NULL;
    if (file != NULL) {
        (void)fprintf(file, "P6 %d %d 255\n", image->width, image->height);
        for (int i = 0; i < 3 * image->width * image->height; i++) {
            const unsigned long pixel =
                XGetPixel(image, i / 3 % image->width, i / 3 / image->width);
            (void)fputc((uint8_t)(pixel >> (16 - i % 3 * 8)), file);
        }
        assert_int_equal(fclose(file), 0);
    }
}

static bool is_drawn(Window window, const char *name) {
    XWindowAttributes facts;
    assert_true(XGetWindowAttributes(display, window, &facts) && facts.map_state == IsViewable);
    XImage *image = XGetImage(display, DefaultRootWindow(display), 0, 0, (unsigned)facts.width,
                              (unsigned)facts.height, AllPlanes, ZPixmap);
    int32_t edges = 0;
    for (int i = 0; i < image->width * image->height; i++) {
        const int x = i % image->width;
        edges += x > 0 &&
                 XGetPixel(image, x, i / image->width) != XGetPixel(image, x - 1, i / image->width);
    }
    save_picture(image, name);
    (void)XDestroyImage(image);
    return edges > 500;
}

static void send_event(Window window, XEvent event) {
    event.xany.window = window;
    assert_true(XSendEvent(display, window, False, NoEventMask, &event));
    (void)XSync(display, False);
}

TEST(it_is_drawn_takes_the_mouse_and_is_closed_by_the_user) {
    static const struct {
        const char *name, *title, *parameter;
        int x, y;        // of that parameter's control
        unsigned button; // that turns it down
    } cases[] = {
        {"vst3:ZaMaximX2", "ZaMaximX2 (track \"Lead\")", "Release", 45, 65, Button5},
        {"clap:ZaMaximX2", "ZaMaximX2 (track \"Lead\")", "Release", 45, 65, Button5},
#ifdef ATC_TEST_JUCE
        {"JUCE Probe", "JUCE Probe (track \"Lead\")", "Level", 200, 20, Button1},
#endif
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        hosted self;
        host_plugin(&self, (hosting){cases[i].name, .as_effect = true, .live = true});
        const double before = parameter_named(&self, cases[i].parameter).value;
        const char *unchanged = saved_state(&self);
        assert_ok(atc_plugin_show_window(self.plugin, true));
        assert_true(atc_plugin_status_of(self.plugin).window_open);
        const Window window = find_child(DefaultRootWindow(display), cases[i].title);
        assert_int_not_equal(window, None);
        int32_t turns = 0;
        while (!is_drawn(window, cases[i].name)) {
            keep_waiting(&turns);
        }

        const Window view = find_child(window, NULL);
        XButtonEvent click = {.x = cases[i].x, .y = cases[i].y, .button = cases[i].button};
        for (click.type = ButtonPress; click.type <= ButtonRelease; click.type++) {
            send_event(view, (XEvent){.xbutton = click});
        }
        while (atc_plugin_status_of(self.plugin).revision == 0) {
            keep_waiting(&turns);
        }
        assert_true(parameter_named(&self, cases[i].parameter).value < before);
        assert_string_not_equal(saved_state(&self), unchanged);

        XClientMessageEvent closing = {.type = ClientMessage, .format = 32};
        closing.data.l[0] = (long)XInternAtom(display, "WM_DELETE_WINDOW", False);
        send_event(window, (XEvent){.xclient = closing});
        while (atc_plugin_status_of(self.plugin).window_open) {
            keep_waiting(&turns);
        }
        assert_int_equal(find_child(DefaultRootWindow(display), cases[i].title), None);
        assert_ok(atc_plugin_show_window(self.plugin, true));
        assert_null(atc_plugin_failure(self.plugin));
        close_hosted(&self);
    }
}

TEST(no_window_and_no_display_are_told_apart) {
    hosted self;
    host_plugin(&self, (hosting){.name = "vst3:DPF Probe"});
    assert_int_equal(atc_plugin_show_window(self.plugin, true), ATC_UNSUPPORTED);
    close_hosted(&self);
    assert_int_equal(unsetenv("DISPLAY"), 0);
    host_plugin(&self, (hosting){.name = "clap:ZaMaximX2"});
    assert_int_equal(atc_plugin_show_window(self.plugin, true), ATC_NOT_FOUND);
    assert_null(atc_plugin_failure(self.plugin));
    close_hosted(&self);
}

int main(void) {
    use_test_plugins();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_drawn_takes_the_mouse_and_is_closed_by_the_user),
        cmocka_unit_test(no_window_and_no_display_are_told_apart),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}

#include "attacca/base.h"

#define QUOTED(text) #text
#define DOTTED(major, minor, patch) QUOTED(major) "." QUOTED(minor) "." QUOTED(patch)

const char *atc_version(void) {
    return DOTTED(ATC_VERSION_MAJOR, ATC_VERSION_MINOR, ATC_VERSION_PATCH);
}

const char *atc_status_text(atc_status status) {
    switch (status) {
    case ATC_OK:
        return "no error";
    case ATC_INVALID_ARGUMENT:
        return "invalid argument";
    case ATC_OUT_OF_MEMORY:
        return "out of memory";
    case ATC_NOT_FOUND:
        return "no such file";
    case ATC_IO_ERROR:
        return "input or output failed";
    case ATC_INVALID_DATA:
        return "invalid data";
    case ATC_UNSUPPORTED:
        return "not supported";
    case ATC_LIMIT_EXCEEDED:
        return "a limit is exceeded";
    case ATC_UNKNOWN_NAME:
        return "unknown name";
    case ATC_QUEUE_FULL:
        return "the command queue is full";
    case ATC_BUFFER_TOO_SMALL:
        return "the buffer is too small";
    case ATC_WRONG_MUSIC:
        return "it belongs to other music";
    }
    return "unknown status";
}

#include "device/hush.h"

#include <fcntl.h>
#include <unistd.h>

int atc_hush(void) {
    const int messages = dup(STDERR_FILENO);
    const int nowhere = messages < 0 ? -1 : open("/dev/null", O_WRONLY);
    if (nowhere >= 0) {
        (void)dup2(nowhere, STDERR_FILENO);
        (void)close(nowhere);
    }
    return messages;
}

void atc_unhush(int messages) {
    if (messages >= 0) {
        (void)dup2(messages, STDERR_FILENO);
        (void)close(messages);
    }
}

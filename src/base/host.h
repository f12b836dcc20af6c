// The game's services with the C library filling the gaps.
#ifndef ATC_BASE_HOST_H
#define ATC_BASE_HOST_H

#include "attacca/base.h"

// Copies `given` (null for the defaults) so that the memory and file callbacks are never null.
// Fails when a group is only partly given.
atc_status atc_host_resolve(const atc_host *given, atc_host *host);

#endif

// Attacca: adaptive music for games. This header includes the whole public API.
#ifndef ATTACCA_ATTACCA_H
#define ATTACCA_ATTACCA_H

#include "attacca/arrangement.h"
#include "attacca/base.h"
#include "attacca/controller.h"
#include "attacca/definition.h"
#include "attacca/instrument.h"
#include "attacca/link.h"
#include "attacca/midi.h"
#include "attacca/mixer.h"
#include "attacca/music.h"
#include "attacca/overview.h"
#include "attacca/player.h"
#include "attacca/sampler.h"
#include "attacca/sequence.h"
#include "attacca/synth.h"
#include "attacca/time.h"
#include "attacca/watch.h"

#endif

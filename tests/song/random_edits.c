#include "random_edits.h"

#include "base/random.h"
#include "base/util.h"
#include "songs.h"

#include <stdio.h>

#define CLIP "'at':'/tracks/$i/clips/$i"
#define UPDATE "'action':'update','at':'"
#define ADD "'action':'add','at':'"

// $i and $j are small indexes, $t is ticks, $b a bar line, $n a number and $w a word.
static const char *const templates[] = {
    ADD
    "/tracks','index':$i,'value':{'name':'$w','clips':[{'length':$b,'notes':[{},{'start':$t}]}]}",
    ADD "/tracks/$i/clips','value':{'start':$t,'length':$b}",
    ADD "/tracks/$i/clips','value':{'start':$b,'length':$b,'file':'a.wav','offset':$t}",
    ADD "/tracks/$i/clips/$i/notes','values':[{'pitch':$n,'start':$t},{'length':$t}]",
    ADD "/tracks/$i/inserts','value':{'builtin':'chorus'}",
    ADD "/master/inserts','value':{'builtin':'limiter'}",
    ADD "/tempoMap','value':{'beat':$n,'bpm':1$n,'curve':'linear'}",
    ADD "/meterMap','value':{'bar':1$j,'timeSignature':[7,8]}",
    ADD "/adaptive/sections','value':{'start':$b0,'end':$b0}",
    ADD "/adaptive/markers','value':{'name':'$w','tick':$t}",
    ADD "/adaptive/layers','value':{'name':'$w'}",
    ADD "/adaptive/parameters','value':{}",
    ADD "/adaptive/parameters/1/labels','index':$i,'value':'$w'",
    ADD "/adaptive/curves/$i/points','value':[0.$n,-$n]",
    ADD "/adaptive/transitions','value':{'to':'combat'}",
    UPDATE "','fields':{'tempo':$n.25,'swing':0.6$j,'a/b~':[$n],'uid':null}",
    UPDATE "/loop','fields':{'enabled':true,'end':$b}",
    UPDATE "/tracks/$i','fields':{'volumeDb':-$n,'pan':0.$n}",
    UPDATE "/tracks/$i','fields':{'name':null,'layer':'$w','instrument':{'builtin':'fm'}}",
    UPDATE "/tracks/$i/inserts/$i/params','fields':{'mix':$n}",
    UPDATE "/tracks/$i/clips/$i/notes/$j','fields':{'pitch':'$w'}",
    UPDATE "/adaptive/sections/$j','fields':{'id':'$w','name':'$w'}",
    UPDATE "/adaptive/sections/$j','fields':{'end':$b,'tempo':$n}",
    UPDATE "/adaptive/sections/$j','fields':{'kind':'stinger'}",
    UPDATE "/adaptive/markers/$i','fields':{'name':'$w','tick':$t}",
    UPDATE "/adaptive/layers/$i','fields':{'id':'$w'}",
    UPDATE "/adaptive/parameters/$i','fields':{'name':'$w'}",
    UPDATE "/adaptive/parameters/1','fields':{'labels':['Boss','$w','Calm']}",
    "'action':'remove','at':'/tracks/$j'",
    "'action':'remove'," CLIP "/notes','indexes':[$i,$j]",
    "'action':'remove','at':'/adaptive/sections/$j'",
    "'action':'remove','at':'/adaptive/markers/$j'",
    "'action':'remove','at':'/adaptive/layers/$j'",
    "'action':'remove','at':'/adaptive/parameters/$j'",
    "'action':'reorder','at':'/tracks/$i','to':$j",
    "'action':'reorder','at':'/adaptive/transitions/$i','to':$i",
    "'action':'duplicate','at':'/tracks/$i'",
    "'action':'duplicate'," CLIP "','fields':{'start':$b}",
    "'action':'movePoint','at':'/adaptive/curves/$i/points/$i','x':0.$n,'y':-$n",
    "'action':'moveNotes'," CLIP "','ticks':-$t,'semitones':$j",
    "'action':'moveNotes'," CLIP "','notes':[$i],'ticks':$t",
    "'action':'resizeNotes'," CLIP "','ticks':-$n",
    "'action':'setVelocity'," CLIP "','by':-$j",
    "'action':'quantizeNotes'," CLIP "','grid':240,'ends':true",
    "'action':'moveClip'," CLIP "','start':$t,'track':$i",
    "'action':'trimClip'," CLIP "','start':$t",
    "'action':'splitClip'," CLIP "','tick':$t",
    "'action':'batch','actions':[{" UPDATE "/master','fields':{'volumeDb':$j}},"
    "{'action':'remove','at':'/tracks/0/inserts/$j'}]",
};

static int below(uint64_t *seed, int limit) {
    return (int)(atc_random_next(seed) % (uint64_t)limit);
}

static int fill(char *out, char kind, uint64_t *seed) {
    static const char *const words[] = {"a", "combat", "perc", "Calm", "é", "drop"};
    switch (kind) {
    case 'w':
        return snprintf(out, 16, "%s", words[below(seed, (int)ATC_COUNT(words))]);
    case 'b':
        return snprintf(out, 16, "%d", 3840 * (1 + below(seed, 8)));
    case 't':
        return snprintf(out, 16, "%d", below(seed, 6000));
    case 'n':
        return snprintf(out, 16, "%d", 1 + below(seed, 99));
    default:
        return snprintf(out, 16, "%d", kind == 'i' ? below(seed, 3) / 2 : below(seed, 5));
    }
}

const char *random_action(uint64_t *seed) {
    char text[512];
    int size = snprintf(text, sizeof text, "{'gesture':%d,", below(seed, 4) == 0 ? 0 : 1);
    for (const char *from = templates[below(seed, (int)ATC_COUNT(templates))]; *from != '\0';
         from++) {
        if (*from == '$') {
            size += fill(text + size, *++from, seed);
        } else {
            text[size++] = *from;
        }
    }
    memcpy(text + size, "}", 2);
    return json(text);
}

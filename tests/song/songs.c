#include "songs.h"

const char *json(const char *text) {
    static char buffer[1 << 16];
    const size_t size = strlen(text) + 1;
    assert_true(size <= sizeof buffer);
    for (size_t i = 0; i < size; i++) {
        buffer[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    }
    return buffer;
}

const atc_song *parse_song(test_host *host, const char *text) {
    test_host_init(host);
    const atc_song *song = NULL;
    if (atc_song_parse(temp_path("test.msong"), json(text), strlen(text), &host->host, &song) !=
        ATC_OK) {
        fail_msg("%s: %s", host->diagnostics[0].place, host->diagnostics[0].message);
    }
    return song;
}

const char full_song[] =
    "{'format':1,'uid':'sng_000000000001','tempo':120.0,'mine':{'x':[1.50,null,'é']},'tracks':["
    "{'id':'t1','name':'Pads','instrument':{'builtin':'zzfx','params':'[1,0,220]'},"
    " 'inserts':[{'builtin':'delay','params':{'mix':20}},{'builtin':'reverb'}],'clips':["
    " {'start':0,'length':7680,'tag':7,'notes':[{'pitch':60,'start':0,'length':900,'tag':'a'},"
    "  {'pitch':64,'start':1000,'length':400,'velocity':80},{'pitch':67,'start':3840}],"
    "  'events':[{'type':'control','start':0,'controller':7,'value':90},"
    "   {'type':'bend','start':5000,'value':100}]}]},"
    "{'id':'t2','name':'Drums','layer':'perc','instrument':{'builtin':'zzfx','params':'[1]'},"
    " 'clips':[{'start':7680,'length':3840,'notes':[{'pitch':36,'length':100}]}]}],"
    "'adaptive':{'start':'intro','later':true,'parameters':[{'name':'intensity'},"
    " {'name':'area','labels':['Calm','Combat','Boss'],'default':'Calm'}],"
    "'sections':[{'id':'intro','start':0,'end':3840,'then':'explore'},"
    " {'id':'explore','name':'Explore','start':3840,'end':7680,'loopCount':2,"
    "  'then':{'random':['explore',{'to':'combat','weight':2}]}},"
    " {'id':'combat','start':7680,'end':15360,'loop':true},"
    " {'id':'bridge','kind':'transition','start':19200,'end':23040},"
    " {'id':'hit','kind':'stinger','start':23040,'end':26880,'pickupBeats':1}],"
    "'markers':[{'id':'m1','name':'drop','tick':11520,'exit':true}],"
    "'layers':[{'id':'perc','name':'Perc','filter':'lowpass'}],"
    "'curves':[{'layer':'perc','parameter':'intensity','points':[[0,-80],[0.5,-6],[1,0]]},"
    " {'layer':'Perc','target':'cutoff','parameter':'area','points':[[0,500],[1,900],[2,9000]]}],"
    "'transitions':[{'from':['explore','intro'],'to':'combat','segment':'bridge',"
    "  'entry':{'marker':'drop'},'when':{'all':[{'parameter':'area','value':'Combat'}]}},"
    " {'from':'combat','to':'Explore','stinger':'hit','when':{'any':["
    "  {'parameter':'area','value':0},{'parameter':'intensity','op':'<','value':0.1}]}}]}}";

#include "fuzz.h"

#define SEED(text) fuzz_write_seed((text), sizeof(text) - 1)
#define COMMENTS "\0\0\0\0\2\0\0\0\13\0\0\0LOOPSTART=7\14\0\0\0LOOPLENGTH=9"
#define PAGE(size) "OggS\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1" size
#define MANIFEST(id, bars)                                                                        \
    "{'tempo': 80, 'start': '" id "', 'parameters': [{'name': 'state', 'labels': ['Calm']}], "    \
    "'layers': [{'id': 'pad'}], 'curves': [{'layer': 'pad', 'parameter': 'state'}], 'sections': " \
    "[{'id': '" id "', 'bars': " bars ", "                                                        \
    "'stems': {'pad': 'a.wav'}}, {'id': 'old', 'then': '" id                                      \
    "', 'stems': {'pad': {'body': {'path': 'd.wav'}}}}], "                                        \
    "'transitions': [{'from': ['" id "'], 'except': ['old'], 'to': 'old', 'when': {'all': "       \
    "[{'parameter': 'state', 'value': 'Calm'}]}}]}"

int main(void) {
    SEED("Stems/02 Calm/Theme - Pad_F#m_138bpm4-4_L16M-P1M (RT 3.0)_240115_1432_take2 copy");
    SEED("// note\r\n{\"tempo\": 1.2e2, 'a': [null, true, \"\\u00e9\\n\", {},], /* b */ \"c\": "
         "{}}\n");
    SEED(MANIFEST("peace", "3"));
    SEED(MANIFEST("peace", "3") "\f" MANIFEST("calm", "1"));
    SEED("RIFF\0\0\0\0WAVEacid\30\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\10\0\0\0\4\0\4\0\0\0\xF0\x42"
         "smpl\74\0\0\0The first loop follows thirty-six bytes of header, and ends.");
    SEED("fLaC\x84\0\0\47" COMMENTS);
    SEED(PAGE("\1") "x" PAGE("\56") "\3vorbis" COMMENTS);
    SEED(PAGE("\1") "x" PAGE("\57") "OpusTags" COMMENTS);
    return 0;
}

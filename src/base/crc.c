#include "base/crc.h"

// A remainder is linear in its byte, so the remainders of a byte's eight bits span a whole table.
#define SPAN1(x, a) (x), (x) ^ (a)
#define SPAN2(x, a, b) SPAN1(x, a), SPAN1((x) ^ (b), a)
#define SPAN3(x, a, b, c) SPAN2(x, a, b), SPAN2((x) ^ (c), a, b)
#define SPAN4(x, a, b, c, d) SPAN3(x, a, b, c), SPAN3((x) ^ (d), a, b, c)
#define SPAN5(x, a, b, c, d, e) SPAN4(x, a, b, c, d), SPAN4((x) ^ (e), a, b, c, d)
#define SPAN6(x, a, b, c, d, e, f) SPAN5(x, a, b, c, d, e), SPAN5((x) ^ (f), a, b, c, d, e)
#define SPAN7(x, a, b, c, d, e, f, g) SPAN6(x, a, b, c, d, e, f), SPAN6((x) ^ (g), a, b, c, d, e, f)
#define SPAN8(a, b, c, d, e, f, g, h) SPAN7(0U, a, b, c, d, e, f, g), SPAN7(h, a, b, c, d, e, f, g)

// Row n is for a byte with n bytes after it. The constants are x^32 to x^159 modulo the polynomial.
static const uint32_t remainders[][256] = {
    {SPAN8(0x04C11DB7U, 0x09823B6EU, 0x130476DCU, 0x2608EDB8U, 0x4C11DB70U, 0x9823B6E0U,
           0x34867077U, 0x690CE0EEU)},
    {SPAN8(0xD219C1DCU, 0xA0F29E0FU, 0x452421A9U, 0x8A484352U, 0x10519B13U, 0x20A33626U,
           0x41466C4CU, 0x828CD898U)},
    {SPAN8(0x01D8AC87U, 0x03B1590EU, 0x0762B21CU, 0x0EC56438U, 0x1D8AC870U, 0x3B1590E0U,
           0x762B21C0U, 0xEC564380U)},
    {SPAN8(0xDC6D9AB7U, 0xBC1A28D9U, 0x7CF54C05U, 0xF9EA980AU, 0xF7142DA3U, 0xEAE946F1U,
           0xD1139055U, 0xA6E63D1DU)},
#ifndef __wasm__ // where the download matters more, and these do not compress
    {SPAN8(0x490D678DU, 0x921ACF1AU, 0x20F48383U, 0x41E90706U, 0x83D20E0CU, 0x036501AFU,
           0x06CA035EU, 0x0D9406BCU)},
    {SPAN8(0x1B280D78U, 0x36501AF0U, 0x6CA035E0U, 0xD9406BC0U, 0xB641CA37U, 0x684289D9U,
           0xD08513B2U, 0xA5CB3AD3U)},
    {SPAN8(0x4F576811U, 0x9EAED022U, 0x399CBDF3U, 0x73397BE6U, 0xE672F7CCU, 0xC824F22FU,
           0x9488F9E9U, 0x2DD0EE65U)},
    {SPAN8(0x5BA1DCCAU, 0xB743B994U, 0x6A466E9FU, 0xD48CDD3EU, 0xADD8A7CBU, 0x5F705221U,
           0xBEE0A442U, 0x79005533U)},
    {SPAN8(0xF200AA66U, 0xE0C0497BU, 0xC5418F41U, 0x8E420335U, 0x18451BDDU, 0x308A37BAU,
           0x61146F74U, 0xC228DEE8U)},
    {SPAN8(0x8090A067U, 0x05E05D79U, 0x0BC0BAF2U, 0x178175E4U, 0x2F02EBC8U, 0x5E05D790U,
           0xBC0BAF20U, 0x7CD643F7U)},
    {SPAN8(0xF9AC87EEU, 0xF798126BU, 0xEBF13961U, 0xD3236F75U, 0xA287C35DU, 0x41CE9B0DU,
           0x839D361AU, 0x03FB7183U)},
    {SPAN8(0x07F6E306U, 0x0FEDC60CU, 0x1FDB8C18U, 0x3FB71830U, 0x7F6E3060U, 0xFEDC60C0U,
           0xF979DC37U, 0xF632A5D9U)},
    {SPAN8(0xE8A45605U, 0xD589B1BDU, 0xAFD27ECDU, 0x5B65E02DU, 0xB6CBC05AU, 0x69569D03U,
           0xD2AD3A06U, 0xA19B69BBU)},
    {SPAN8(0x47F7CEC1U, 0x8FEF9D82U, 0x1B1E26B3U, 0x363C4D66U, 0x6C789ACCU, 0xD8F13598U,
           0xB5237687U, 0x6E87F0B9U)},
    {SPAN8(0xDD0FE172U, 0xBEDEDF53U, 0x797CA311U, 0xF2F94622U, 0xE13391F3U, 0xC6A63E51U,
           0x898D6115U, 0x17DBDF9DU)},
    {SPAN8(0x2FB7BF3AU, 0x5F6F7E74U, 0xBEDEFCE8U, 0x797CE467U, 0xF2F9C8CEU, 0xE1328C2BU,
           0xC6A405E1U, 0x89891675U)},
#endif
};

#define STRIDE (sizeof remainders / sizeof remainders[0])

uint32_t atc_crc32(uint32_t crc, const void *bytes, size_t size) {
    const uint8_t *at = bytes;
    for (; size >= STRIDE; size -= STRIDE, at += STRIDE) {
        uint32_t rest = 0;
        for (size_t i = 4; i < STRIDE; i++) {
            rest ^= remainders[STRIDE - 1 - i][at[i]];
        }
        crc ^= (uint32_t)at[0] << 24U | (uint32_t)at[1] << 16U | (uint32_t)at[2] << 8U | at[3];
        crc = rest ^ remainders[STRIDE - 1][crc >> 24U] ^
              remainders[STRIDE - 2][(crc >> 16U) & 0xFFU] ^
              remainders[STRIDE - 3][(crc >> 8U) & 0xFFU] ^ remainders[STRIDE - 4][crc & 0xFFU];
    }
    for (; size > 0; size--, at++) {
        crc = crc << 8U ^ remainders[0][crc >> 24U ^ *at];
    }
    return crc;
}

// What the instructions that work on bits mean, as meanings.h says for the others.
#pragma once

#include "checker/simulator/exec/meaning.h"

MEANING(and)
{
    return a & b;
}
MEANING(or)
{
    return a | b;
}
MEANING(xor)
{
    return a ^ b;
}
MEANING(not )
{
    return ~a;
}
MEANING(cnot)
{
    return WHOLE(a) == 0;
}
MEANING(shl)
{
    return (uint32_t)b < form.type.bits ? a << (b & 63) : 0;
}

MEANING(shr)
{
    if (IS_SIGNED)
        return (uint64_t)((int64_t)WHOLE(a) >> MIN((uint32_t)b, 63));
    return (uint32_t)b < form.type.bits ? WHOLE(a) >> (b & 63) : 0;
}

INLINE unsigned shift_count(Form form, uint64_t count)
{
    return form.flags & FORM_WRAP ? count & 31 : MIN((uint32_t)count, 32);
}

MEANING(shf_l)
{
    return (b << 32 | (uint32_t)a) << shift_count(form, c) >> 32;
}
MEANING(shf_r)
{
    return (b << 32 | (uint32_t)a) >> shift_count(form, c);
}
MEANING(bmsk)
{
    return low_bits(UINT64_MAX, shift_count(form, b)) << shift_count(form, a);
}

MEANING(szext)
{
    unsigned count = shift_count(form, b);
    return count ? extend((PtxType){form.type.kind, (uint8_t)count, false}, a) : 0;
}

MEANING(popc)
{
    return (uint64_t)__builtin_popcountll(WHOLE(a));
}
MEANING(clz)
{
    return form.type.bits - (WHOLE(a) ? 64U - (unsigned)__builtin_clzll(WHOLE(a)) : 0);
}

MEANING(bfind)
{
    uint64_t bits = low_bits(IS_SIGNED && a & sign_bit(form.type) ? ~a : a, form.type.bits);
    if (bits == 0)
        return UINT32_MAX;
    unsigned position = 63U - (unsigned)__builtin_clzll(bits);
    return form.flags & FORM_SHIFTAMT ? form.type.bits - 1U - position : position;
}

MEANING(brev)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < form.type.bits; i++)
        reversed = reversed << 1 | (a >> i & 1);
    return reversed;
}

MEANING(bfe)
{
    unsigned length = MIN(c & 0xff, 64);
    return length ? extend((PtxType){form.type.kind, (uint8_t)length, false},
                           mean_shr(form, a, b & 0xff, 0, 0))
                  : 0;
}

MEANING(bfi)
{
    uint64_t field = mean_shl(form, low_bits(UINT64_MAX, d & 0xff), c & 0xff, 0, 0);
    return (b & ~field) | (mean_shl(form, a, c & 0xff, 0, 0) & field);
}

MEANING(fns)
{
    int32_t wanted = (int32_t)c;
    if (wanted == 0)
        return (uint32_t)b < 32 && a >> b & 1 ? b : UINT32_MAX;
    int step = wanted > 0 ? 1 : -1;
    for (uint32_t position = (uint32_t)b; position < 32; position += (uint32_t)step)
        if (a >> position & 1 && (wanted -= step) == 0)
            return position;
    return UINT32_MAX;
}

MEANING(prmt)
{
    uint64_t bytes = b << 32 | (uint32_t)a;
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++) {
        uint64_t byte = bytes >> (c >> 4 * i & 7) * 8 & 0xff;
        result |= (c >> 4 * i & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

MEANING(lop3)
{
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (d >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

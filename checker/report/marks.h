// The marks in the map of a wrong result.
#pragma once

enum {
    MARK_RIGHT = '.',
    MARK_WRONG = 'x',
    MARK_UNWRITTEN = '?', // It is wrong, and no thread wrote it.
    MARK_MIXED = '+',     // It stands for several elements, of which only some are wrong.
};

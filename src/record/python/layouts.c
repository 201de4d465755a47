#include "record/python/layouts.h"

#include <string.h>

enum { OLDEST = 9, FIRST_DESCRIBED = 13 };

/* From 3.9 on. From FIRST_DESCRIBED on, an offset is given as the number of the word of
 * DebugOffsets that holds it, so the free-threaded builds need no entries of their own. */
static const PythonLayout versions[] = {
    {.runtime = {16, 32},
     .interpreter = {0, 8},
     .thread = {8, 176, 24},
     .frame = {24, 32, 104, 0, 0},
     .code = {104, 112, 40, 120, 0, 0},
     .object = {.type = 8},
     .entry_mark = EVERY_FRAME_ENTERS,
     .line_format = LINES_BY_START},
    {.runtime = {16, 32},
     .interpreter = {0, 8},
     .thread = {8, 176, 24},
     .frame = {24, 32, 96, 0, 0},
     .code = {104, 112, 40, 120, 0, 0},
     .object = {.type = 8},
     .entry_mark = EVERY_FRAME_ENTERS,
     .line_format = LINES_BY_RANGE},
    {.runtime = {24, 40},
     .interpreter = {0, 16},
     .thread = {8, 152, 56},
     .frame = {48, 32, 56, 68, 0},
     .code = {112, 128, 72, 136, 184, 0},
     .object = {.type = 8},
     .has_c_frames = true,
     .frame_in_c_frame = 8,
     .entry_mark = ENTRY_HAS_FLAG,
     .line_format = LINES_WITH_COLUMNS},
    {.runtime = {24, 40},
     .interpreter = {0, 72},
     .thread = {8, 136, 56},
     .frame = {8, 0, 56, 70, 0},
     .code = {112, 128, 68, 136, 192, 0},
     .object = {.type = 8},
     .has_c_frames = true,
     .entry_mark = ENTRY_HAS_OWNER,
     .line_format = LINES_WITH_COLUMNS},
    {.runtime = {4, 5},
     .interpreter = {8, 9},
     .thread = {21, 24, 23},
     .frame = {29, 30, 31, 33, 0},
     .code = {35, 37, 39, 38, 43, 0},
     .object = {.type = 45},
     .entry_mark = ENTRY_HAS_OWNER,
     .line_format = LINES_WITH_COLUMNS},
    {.runtime = {4, 5},
     .interpreter = {8, 9},
     .thread = {24, 27, 26},
     .frame = {32, 33, 34, 36, 38},
     .code = {40, 42, 44, 43, 48, 49},
     .object = {.type = 51},
     .entry_mark = ENTRY_HAS_OWNER,
     .line_format = LINES_WITH_COLUMNS},
    {.runtime = {4, 5},
     .interpreter = {8, 9},
     .thread = {24, 30, 26},
     .frame = {40, 41, 42, 44, 46},
     .code = {48, 50, 52, 51, 56, 57},
     .object = {.type = 59},
     .has_base_frame = true,
     .entry_mark = ENTRY_HAS_OWNER,
     .line_format = LINES_WITH_COLUMNS},
};

enum { WORD_COOKIE, WORD_VERSION, WORD_FREE_THREADED };

/* The description itself may change its shape until a version's first release candidate. */
static bool is_settled(unsigned minor, const DebugOffsets *offsets) {
    enum { CANDIDATE = 0xc };
    uint64_t version = offsets->words[WORD_VERSION];
    return !memcmp(&offsets->words[WORD_COOKIE], "xdebugpy", sizeof *offsets->words) &&
           version >> 16 == (3 << 8 | minor) && (version >> 4 & 0xf) >= CANDIDATE;
}

static bool look_up_offsets(const DebugOffsets *offsets, PythonLayout *layout) {
    enum { LARGEST = 1 << 20 };
    uint32_t *const fields[] = {&layout->runtime.finalizing, &layout->runtime.first_interpreter,
                                &layout->interpreter.next,   &layout->interpreter.first_thread,
                                &layout->thread.next,        &layout->thread.handle,
                                &layout->thread.frame,       &layout->frame.caller,
                                &layout->frame.code,         &layout->frame.instruction,
                                &layout->frame.entry,        &layout->frame.copy,
                                &layout->code.file,          &layout->code.name,
                                &layout->code.first_line,    &layout->code.lines,
                                &layout->code.instructions,  &layout->code.copies,
                                &layout->object.type};
    for (size_t i = 0; i < LENGTH(fields); i++) {
        uint64_t offset = *fields[i] ? offsets->words[*fields[i]] : 0;
        if (offset > LARGEST)
            return false;
        *fields[i] = (uint32_t)offset;
    }
    return true;
}

/* Every object's header ends with its type. What follows that has hardly changed. */
static void describe_objects(unsigned minor, bool is_free_threaded, PythonLayout *layout) {
    uint32_t body = layout->object.type + 8;
    bool has_wide_copy = minor < 12;
    layout->object.type_name = body + 8;
    layout->object.type_destructor = body + 32;
    layout->bytes.length = layout->string.length = body;
    layout->bytes.data = layout->string.state = body + 16;
    layout->string.ascii_data = body + (has_wide_copy ? 32 : 24);
    layout->string.data = body + (has_wide_copy ? 56 : 40);
    layout->string_kind_bit = is_free_threaded && minor >= 14 ? 8 : 2;
}

bool python_layout(unsigned minor, const DebugOffsets *offsets, PythonLayout *layout) {
    if (minor - OLDEST >= LENGTH(versions))
        return false;
    *layout = versions[minor - OLDEST];
    bool is_described = minor >= FIRST_DESCRIBED;
    if (is_described && !(is_settled(minor, offsets) && look_up_offsets(offsets, layout)))
        return false;
    describe_objects(minor, is_described && offsets->words[WORD_FREE_THREADED], layout);
    return true;
}

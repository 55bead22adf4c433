// An infinity, a NaN, and a sum that has one lane's value twice are all made in correct kernels,
// which then drop them. So each gets a tag, and is reported only once it is stored in global
// memory.
#include "checker/debuginfo/demangle.h"
#include "checker/simulator/exec/numbers.h"

enum { MAX_ORIGINS = 1 << 14 };

static OddNumber *origin_of(const Numbers *numbers, Tag tag)
{
    return &g_array_index(numbers->origins, OddNumber, tag);
}

static Tag add_origin(Numbers *numbers, const OddNumber *origin)
{
    if (numbers->origins->len >= MAX_ORIGINS)
        return 0;
    g_array_append_vals(numbers->origins, origin, 1);
    return (Tag)(numbers->origins->len - 1);
}

static void report_use(Numbers *numbers, Tag tag, uint32_t lane, const Access *access, bool is_nan)
{
    OddNumber number = *origin_of(numbers, tag);
    number.other = warp_actor(numbers->warp, numbers->op, lane);
    number.allocation = access ? access->allocation : NULL;
    number.offset = access ? access_offset(access, lane) : 0;
    number.is_stored_nan = is_nan;
    numbers_report(numbers, &number);
}

static bool is_own_value(const OddNumber *origin)
{
    return origin->kind == NUMBER_OWN_LANE && !origin->is_doubled;
}

// The tag that the result of arithmetic takes over from one of its operands.
static Tag pass_on(Numbers *numbers, Tag tag, uint32_t lane)
{
    const Op *op = numbers->op;
    PtxType type = op->compute.form.type;
    OddNumber origin = *origin_of(numbers, tag);
    uint64_t result = warp_get(numbers->warp, op->targets[0], lane);
    if (origin.kind == NUMBER_NOT_FINITE) {
        if (op_computes(op, OPERATION_cvt) && !is_real(type) && op->device_line)
            report_use(numbers, tag, lane, NULL, isnan(origin.result));
        return is_real(type) && !isfinite(to_real(type, 0, result)) ? tag : 0;
    }
    if (op->targets[0].width == WIDTH_PREDICATE || number_value(type, result) == 0)
        return 0;
    if (!is_own_value(&origin))
        return tag;
    if (!op_computes(op, OPERATION_add)) // A header takes a long value apart and joins it again.
        return op->device_line ? 0 : tag;
    origin.is_doubled = true;
    return numbers->operands[0][lane] == numbers->operands[1][lane] ? add_origin(numbers, &origin)
                                                                    : 0;
}

static uint32_t find_made(const Numbers *numbers, uint32_t lanes)
{
    const Op *op = numbers->op;
    Form form = op->compute.form;
    PtxType from = op_computes(op, OPERATION_cvt) ? form.from : form.type;
    uint32_t made = 0;
    if (!is_real(form.type) || form.type.is_packed || op->targets[0].width == WIDTH_PREDICATE)
        return 0;
    EACH_LANE (lane, lanes) {
        bool is_made =
            !isfinite(to_real(form.type, 0, warp_get(numbers->warp, op->targets[0], lane)));
        for (unsigned i = 0; is_made && i < op->source_count; i++)
            is_made = isfinite(number_value(from, numbers->operands[i][lane]));
        made |= (uint32_t)is_made << lane;
    }
    return made;
}

void spoilt_compute(Numbers *numbers, uint32_t lanes)
{
    const Op *op = numbers->op;
    bool is_move = op_computes(op, OPERATION_mov), is_choice = op_computes(op, OPERATION_selp);
    LaneTags result = {0};
    for (unsigned i = 0; i < op->source_count; i++) {
        const LaneTags *given = tags_get(numbers->tags, numbers->warp, op->sources[i]);
        EACH_LANE (lane, given->lanes & lanes & ~result.lanes) {
            Tag tag = given->of[lane];
            lane_tags_put(&result, lane,
                          is_move     ? tag
                          : is_choice ? (i == !numbers->operands[2][lane] ? tag : 0)
                                      : pass_on(numbers, tag, lane));
        }
    }
    EACH_LANE (lane, is_move || is_choice ? 0 : find_made(numbers, lanes)) {
        OddNumber origin = numbers_describe(numbers, NUMBER_NOT_FINITE, lane);
        lane_tags_put(&result, lane, add_origin(numbers, &origin));
    }
    tags_set(numbers->tags, numbers->warp, op->targets[0], lanes, &result);
}

// A library is trusted with its own shuffles.
void spoilt_shuffle(Numbers *numbers, uint32_t lanes)
{
    const Warp *warp = numbers->warp;
    const Op *op = numbers->op;
    const LaneTags *offered = tags_get(numbers->tags, warp, op->sources[EXCHANGE_OFFER]);
    bool is_shift =
        op->exchange.mode <= SHUFFLE_DOWN && !(frame_headers(warp->frame, op) & HEADER_OTHER);
    LaneTags result = {0};
    EACH_LANE (lane, lanes) {
        uint32_t source = exchange_source_lane(warp, op, lane);
        uint32_t distance = warp_get(warp, op->sources[EXCHANGE_LANE], lane) % LANES;
        Tag tag = offered->of[source];
        if (is_shift && source == lane && distance > 0 &&
            (!tag || is_own_value(origin_of(numbers, tag))))
            tag = add_origin(numbers,
                             &(OddNumber){.kind = NUMBER_OWN_LANE,
                                          .actor = warp_actor(warp, op, lane),
                                          .operation = op->exchange.mode == SHUFFLE_UP ? "-" : "+",
                                          .operands = {lane, distance}});
        else if (tag && is_own_value(origin_of(numbers, tag)))
            tag = 0;
        lane_tags_put(&result, lane, tag);
    }
    tags_set(numbers->tags, warp, op->targets[0], lanes, &result);
}

// These choose a constant for their special cases, so no arithmetic of theirs need make it.
static const char *find_math_name(const Frame *frame)
{
    static GRegex *pattern;
    const PtxFunction *function = frame->decoded->function;
    if (!frame->call->device_line || function->results->len != 1 || function->parameters->len > 2)
        return NULL;
    if (!pattern)
        pattern =
            g_regex_new("^(__)?(exp(2|10|m1)?|log(2|10|1p)?|pow|r?sqrt|a(sin|cos)|acosh|atanh|"
                        "sinh|cosh|[tl]gamma|fmod|erfc?inv)f?$",
                        G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    const char *name = demangle(function->symbol->name);
    name = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
    return g_regex_match(pattern, name, 0, NULL) ? name : NULL;
}

// A function's results come first among its slots, and then its parameters.
static ParameterSlot find_slot(const Frame *frame, unsigned index)
{
    return g_array_index(frame->decoded->param_slots, ParameterSlot, index);
}

static double read_real(const Frame *frame, unsigned index, uint32_t lane)
{
    ParameterSlot slot = find_slot(frame, index);
    uint64_t bits = 0;
    if (slot.size != sizeof(float) && slot.size != sizeof(double))
        return 0;
    memcpy(&bits, frame->data + slot.offset + (size_t)lane * slot.size, slot.size);
    return to_real((PtxType){TYPE_FLOAT, (uint8_t)(8 * slot.size), false}, 0, bits);
}

void spoilt_return(Numbers *numbers, uint32_t lanes)
{
    const Frame *frame = numbers->warp->frame;
    const PtxFunction *function = frame->decoded->function;
    uint32_t made = 0;
    EACH_LANE (lane, function->results->len == 1 ? lanes : 0) {
        bool is_made = !isfinite(read_real(frame, 0, lane));
        for (unsigned i = 1; is_made && i <= function->parameters->len; i++)
            is_made = isfinite(read_real(frame, i, lane));
        made |= (uint32_t)is_made << lane;
    }
    const char *name = made ? find_math_name(frame) : NULL;
    LaneTags result = {0};
    EACH_LANE (lane, name ? made : 0) {
        OddNumber origin = {.kind = NUMBER_NOT_FINITE,
                            .actor = warp_actor(numbers->warp, numbers->op, lane),
                            .operation = name,
                            .bits = 8 * find_slot(frame, 0).size,
                            .operand_count = function->parameters->len,
                            .result = read_real(frame, 0, lane)};
        for (unsigned i = 0; i < origin.operand_count; i++)
            origin.operands[i] = read_real(frame, 1 + i, lane);
        lane_tags_put(&result, lane, add_origin(numbers, &origin));
    }
    if (name)
        tags_set_result(numbers->tags, frame, made, &result);
}

void spoilt_access(Numbers *numbers, const Access *access)
{
    const Op *op = numbers->op;
    bool is_global = memory_is(access->allocation->kind, MEMORY_IS_GLOBAL);
    if (!is_global && !(access->flags & ACCESS_ATOMIC))
        tags_follow_access(numbers->tags, numbers->warp, op, access);
    else if (access->flags & ACCESS_WRITES)
        for (unsigned i = 0; i < op->transfer.element_count; i++) {
            const LaneTags *stored =
                tags_get(numbers->tags, numbers->warp, op->sources[TRANSFER_STORED + i]);
            PtxType type = {TYPE_FLOAT, MAX(op->transfer.type.bits, 16), false};
            EACH_LANE (lane, stored->lanes & access->lanes)
                if (!is_own_value(origin_of(numbers, stored->of[lane])))
                    report_use(numbers, stored->of[lane], lane, access,
                               isnan(to_real(type, 0, numbers->operands[i][lane])));
        }
}

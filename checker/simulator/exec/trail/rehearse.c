// Performs a script once as it was, to see what its code has at hand, and then once for each patch.
#include "checker/simulator/exec/trail/patch.h"
#include "checker/simulator/exec/trail/state.h"

enum { SLACK_OPERATIONS = 20000, SLACK_FACTOR = 3, RUN_OPERATIONS = 400 };

typedef struct Performance {
    Simulator *simulator;
    const Script *script;
    const Rehearsal *rehearsal;
    GHashTable *sightings; // By Op.
    const Patch *patch;    // NULL in the first run.
    uint64_t operations;   // In this run.
    uint64_t allowed;
    uint64_t reports;                  // Of problems, before it.
    uint64_t values[MAX_EDITS][LANES]; // A result to come, or an operand to put back.
} Performance;

static uint32_t along(Dim3 size, uint64_t axis)
{
    return axis == 0 ? size.x : axis == 1 ? size.y : size.z;
}

static uint64_t read_overwritten(const Warp *warp, const Op *op, uint32_t lane)
{
    uint64_t address =
        warp_get(warp, op->sources[TRANSFER_BASE], lane) + (uint64_t)op->transfer.address.offset;
    address = op->transfer.is_shared ? (uint32_t)address + warp->block->window : address;
    Extent extent = route_find_extent(warp, op, lane, address);
    uint32_t size = MIN(ptx_type_bytes(op->transfer.type), WIDTH_64);
    uint64_t value = 0;
    if (extent.storage && !extent.lane_step && bounds_hold(&extent, lane, address, size))
        memcpy(&value, extent.storage->bytes + (address - extent.base), size);
    return value;
}

void term_evaluate(const Term *term, const Warp *warp, const Op *op, uint64_t values[LANES])
{
    const Launch *launch = warp->block->grid->launch;
    uint64_t uniform = term->kind == TERM_BLOCK        ? along(warp->block->position, term->bits)
                       : term->kind == TERM_BLOCK_SIZE ? along(launch->block, term->bits)
                       : term->kind == TERM_GRID_SIZE  ? along(launch->grid, term->bits)
                       : term->kind == TERM_CONSTANT   ? term->bits
                                                       : 0;
    if (term->kind == TERM_ARGUMENT)
        memcpy(&uniform, launch->arguments + term->bits, width_of(term->type));
    for (uint32_t lane = 0; lane < LANES; lane++)
        values[lane] = term->kind == TERM_REGISTER ? warp_get(warp, term->home, lane)
                       : term->kind == TERM_THREAD
                           ? warp->block->threads[warp->index][term->bits][lane]
                       : term->kind == TERM_OVERWRITTEN ? read_overwritten(warp, op, lane)
                                                        : uniform;
}

static void digest_term(uint64_t *digest, const Term *term, const Warp *warp, const Op *op,
                        uint32_t lanes)
{
    uint64_t values[LANES], sum = 0;
    term_evaluate(term, warp, op, values);
    EACH_LANE (lane, lanes)
        sum += (values[lane] + 1) * (UINT64_C(0x9e3779b97f4a7c15) << lane | 1);
    *digest = digest_add(*digest, sum);
}

static void sight(Performance *performance, const Warp *warp, const Op *op, uint32_t lanes)
{
    if (!op->device_line || op->header || op->source_count > TRANSFER_STORED + MAX_ELEMENTS ||
        (op->kind != OP_COMPUTE && op->kind != OP_TRANSFER && op->kind != OP_PARAMETER_STORE))
        return;
    const Kernel *kernel = warp->block->grid->launch->kernel;
    Sighting *seen = g_hash_table_lookup(performance->sightings, op);
    if (!seen) {
        seen = g_new(Sighting, 1);
        *seen = (Sighting){op, warp->frame->decoded, kernel, .terms = patches_list_terms(warp, op)};
        seen->digests = g_new0(uint64_t, seen->terms->len + op->source_count);
        g_hash_table_insert(performance->sightings, (void *)op, seen);
    }
    seen->kernel = seen->kernel == kernel ? kernel : NULL;
    for (unsigned i = 0; i < seen->terms->len; i++)
        digest_term(&seen->digests[i], &g_array_index(seen->terms, Term, i), warp, op, lanes);
    for (unsigned i = 0; i < op->source_count; i++)
        digest_term(&seen->digests[seen->terms->len + i],
                    &(Term){TERM_REGISTER, .home = op->sources[i]}, warp, op, lanes);
}

static Value edited_value(const Edit *edit)
{
    return edit->operand < 0 ? edit->op->targets[0] : edit->op->sources[edit->operand];
}

// Combines what a register holds with some values, which become what it held.
static void combine(const Warp *warp, const Edit *edit, uint32_t lanes, uint64_t *values)
{
    Semantics *semantics =
        operation_semantics(edit->operand == EDIT_OPERATION ? OPERATION_exch : edit->operation);
    Form form = PLAIN(patch_operand_type(edit->op, edit->operand));
    Value value = edited_value(edit);
    EACH_LANE (lane, value.bank == BANK_CONSTANTS ? ALL_LANES : lanes) {
        uint64_t old = warp_get(warp, value, lane);
        warp_put(warp, value, lane, semantics(form, old, values[lane], 0, 0));
        values[lane] = old;
    }
}

static void prepare_edit(const Warp *warp, const Edit *edit, uint32_t lanes, uint64_t *values)
{
    const Op *op = edit->op;
    if (edit->operand != EDIT_OPERATION) {
        term_evaluate(&edit->term, warp, op, values);
        return;
    }
    Semantics *semantics = operation_semantics(edit->operation);
    EACH_LANE (lane, lanes)
        values[lane] = semantics(op->compute.form, warp_get(warp, op->sources[0], lane),
                                 warp_get(warp, op->sources[1], lane), 0, 0);
}

static Performance *performance_of(void *simulator)
{
    return ((Simulator *)simulator)->performance;
}

static void before_op(void *simulator, const Warp *warp, const Op *op, uint32_t lanes)
{
    Performance *performance = performance_of(simulator);
    const Patch *patch = performance->patch;
    if (G_UNLIKELY(++performance->operations > performance->allowed ||
                   ((Simulator *)simulator)->trace->problems.report_count !=
                       performance->reports)) {
        warp->block->grid->status = STATUS_UNKNOWN;
        warp->block->warps[warp->index].steps = UINT32_MAX / 2; // That ends its turn.
    }
    if (!patch)
        sight(performance, warp, op, lanes);
    if (!patch || op->device_line != patch->change.line)
        return;
    for (unsigned i = 0; i < patch->edit_count; i++)
        if (patch->edits[i].op == op)
            prepare_edit(warp, &patch->edits[i], lanes, performance->values[i]);
    for (unsigned i = 0; i < patch->edit_count; i++)
        if (patch->edits[i].op == op && patch->edits[i].operand >= 0)
            combine(warp, &patch->edits[i], lanes, performance->values[i]);
}

static void after_op(void *simulator, const Warp *warp, const Op *op, uint32_t lanes)
{
    Performance *performance = performance_of(simulator);
    const Patch *patch = performance->patch;
    for (unsigned i = patch && op->device_line == patch->change.line ? patch->edit_count : 0;
         i-- > 0;) {
        const Edit *edit = &patch->edits[i];
        if (edit->op != op)
            continue;
        Value value = edited_value(edit);
        bool is_result =
            op->target_count > 0 && memcmp(&value, op->targets, offsetof(Value, slot)) == 0;
        if (edit->operand < 0)
            combine(warp, edit, lanes, performance->values[i]);
        else if (!is_result)
            EACH_LANE (lane, value.bank == BANK_CONSTANTS ? ALL_LANES : lanes)
                warp_put(warp, value, lane, performance->values[i][lane]);
    }
}

static bool begin_launch(void *simulator, Launch *launch)
{
    Performance *performance = performance_of(simulator);
    const Patch *patch = performance ? performance->patch : NULL;
    const Sighting *seen = patch && patch->edit_count
                               ? g_hash_table_lookup(performance->sightings, patch->edits->op)
                               : NULL;
    return performance && (!seen || !seen->kernel || seen->kernel == launch->kernel);
}

static bool steps_block(void *simulator G_GNUC_UNUSED, uint64_t index G_GNUC_UNUSED)
{
    return true;
}

const Observer rehearsal_observer = {.begin_launch = begin_launch,
                                     .steps_block = steps_block,
                                     .before_op = before_op,
                                     .after_op = after_op,
                                     .needs_one_core = true};

// A patch is for every launch or fill that one line of the host's makes.
static bool perform_cue(const Performance *performance, Cue cue)
{
    const Patch *patch = performance->patch;
    bool is_patched = patch && patch->change.site && cue.site &&
                      site_hash(cue.site) == site_hash(patch->change.site);
    if (is_patched && cue.kind == CUE_FILL)
        cue.bytes = NULL;
    if (!is_patched || cue.kind != CUE_LAUNCH || cue.launch->kernel != patch->change.launch->kernel)
        return script_perform(&cue, performance->simulator);
    cue.launch = patch->alter(cue.launch, patch->a, patch->b);
    bool has_run = cue.launch && script_perform(&cue, performance->simulator);
    g_clear_pointer(&cue.launch, launch_unref);
    return has_run;
}

static bool perform(Performance *performance, const Patch *patch)
{
    Simulator *simulator = performance->simulator;
    performance->patch = patch;
    performance->operations = 0;
    performance->reports = simulator->trace->problems.report_count;
    simulator->steps = 0;
    script_reset_memory(performance->script);
    for (unsigned i = 0; i < performance->rehearsal->cue_count; i++)
        if (!perform_cue(performance, g_array_index(performance->script->cues, Cue, i)))
            return false;
    return true;
}

static bool has_changed(const Rehearsal *rehearsal)
{
    return memcmp(region_peek(rehearsal->result), rehearsal->actual, rehearsal->result.size) != 0;
}

static int compare_sightings(const void *a, const void *b)
{
    const Sighting *one = *(const Sighting *const *)a, *other = *(const Sighting *const *)b;
    return one->decoded != other->decoded ? (int)one->decoded->index - (int)other->decoded->index
                                          : (int)(one->op - other->op);
}

static int compare_patches(const void *a, const void *b)
{
    const Patch *one = a, *other = b;
    return (one->likelihood < other->likelihood) - (one->likelihood > other->likelihood);
}

static GArray *list_patches(const Performance *performance)
{
    const Rehearsal *rehearsal = performance->rehearsal;
    GArray *patches = g_array_new(FALSE, FALSE, sizeof(Patch));
    g_autoptr(GPtrArray) sightings = g_ptr_array_new();
    g_autoptr(GList) values = g_hash_table_get_values(performance->sightings);
    for (const GList *item = values; item; item = item->next)
        g_ptr_array_add(sightings, item->data);
    g_ptr_array_sort(sightings, compare_sightings);
    patches_add_for_code(patches, sightings);
    g_autoptr(GHashTable) sites = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < rehearsal->cue_count; i++) {
        const Cue *cue = &g_array_index(performance->script->cues, Cue, i);
        if (cue->site && g_hash_table_add(sites, GSIZE_TO_POINTER(site_hash(cue->site))))
            patches_add_for_cue(patches, cue);
    }
    for (Patch *patch = (Patch *)patches->data; patch < (Patch *)patches->data + patches->len;
         patch++)
        patch->likelihood = rehearsal->likelihood(rehearsal->data, &patch->change);
    g_array_sort(patches, compare_patches);
    return patches;
}

uint32_t rehearsal_count_cues(const Trail *trail)
{
    return trail->script ? trail->script->cues->len : 0;
}

static double try_patches(Performance *performance)
{
    const Rehearsal *rehearsal = performance->rehearsal;
    g_autoptr(GArray) patches = list_patches(performance);
    uint64_t usual = performance->operations;
    performance->simulator->settings.max_steps =
        SLACK_FACTOR * (performance->simulator->steps + usual + SLACK_OPERATIONS);
    unsigned tried = 0;
    for (uint64_t spent = 0; tried < patches->len && spent < rehearsal->max_operations; tried++) {
        const Patch *patch = &g_array_index(patches, Patch, tried);
        if (rehearsal->likelihood(rehearsal->data, &patch->change) <= 0)
            continue;
        performance->allowed =
            SLACK_FACTOR * usual + (SLACK_OPERATIONS >> 2 * patch->change.boldness);
        if (perform(performance, patch) && has_changed(rehearsal))
            rehearsal->judge(rehearsal->data, &patch->change, region_peek(rehearsal->result));
        spent += RUN_OPERATIONS + performance->operations + performance->script->bytes / 64;
    }
    return patches->len ? (double)tried / patches->len : 0;
}

double rehearsal_run(Trail *trail, const Rehearsal *rehearsal)
{
    enum { FEWEST_RUNS = 40 };
    if (!trail->script || trail->script->is_lost)
        return 0;
    Simulator *simulator = trail->simulator;
    Performance *performance = g_new(Performance, 1);
    *performance = (Performance){simulator, trail->script, rehearsal, g_hash_table_new(NULL, NULL),
                                 .allowed = rehearsal->max_operations / FEWEST_RUNS};
    simulator->performance = performance;
    simulator->trail = NULL;
    simulator->settings.runs_repeats = true;
    simulator->settings.gauge = NULL;
    simulator->is_work_alone = false;
    simulator->cores[0]->observers.muted = ~(1U << OBSERVER_rehearsal);
    script_take_memory(trail->script, simulator);
    return perform(performance, NULL) && !has_changed(rehearsal) ? try_patches(performance) : 0;
}

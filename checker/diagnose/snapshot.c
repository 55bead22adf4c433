#include "checker/diagnose/snapshot.h"

#include "checker/debuginfo/types.h"
#include "checker/diagnose/scene.h"

#include <dwarf.h>

enum {
    MAX_BOXES = 24,
    MAX_BUFFERS = 10,
    MAX_UNFOLDED = 3,
    MAX_FRAME_DEPTH = 3,
    MAX_PLAIN_VARIABLES = 5,
    SCANNED_ALLOCATIONS = 20000
};

static void box_free(void *data)
{
    Box *box = data;
    json_decref(box->rows);
    g_array_unref(box->spans);
    g_free(box);
}

static Box *add_box(Scene *scene, BoxKind kind, bool is_on_device, const char *title)
{
    Box box = {
        kind,      is_on_device, title, json_array(), g_array_new(FALSE, FALSE, sizeof(StackPiece)),
        .count = 1};
    g_ptr_array_add(scene->boxes, g_memdup2(&box, sizeof box));
    return scene->boxes->pdata[scene->boxes->len - 1];
}

static Box *add_buffer(Scene *scene, Allocation *allocation)
{
    Box *box =
        add_box(scene, BOX_BUFFER,
                allocation->kind != MEMORY_PINNED && allocation->kind != MEMORY_REGISTERED, NULL);
    const Dwarf_Die *type = g_hash_table_lookup(scene->types, allocation);
    box->allocation = allocation;
    box->base = allocation->base;
    box->size = allocation->size;
    box->element = type ? *type : box->element;
    box->is_typed = type != NULL;
    g_hash_table_insert(scene->buffers, allocation, box);
    return box;
}

static void *origin_of(const Allocation *allocation)
{
    return GSIZE_TO_POINTER(digest_add(site_hash(allocation->allocated),
                                       (uint64_t)allocation->declared << 1 | allocation->is_freed));
}

// A variable is shown only once the program has used it, and freed memory only as it goes.
static bool is_shown(const Scene *scene, const Allocation *allocation)
{
    if (allocation->is_freed)
        return allocation->freed && allocation->freed == scene->peek->site;
    return allocation->allocated || allocation->kind == MEMORY_HEAP || allocation->uploaded ||
           allocation->stored || allocation->is_blamed;
}

// Many allocations from one place fold into one box, and what there is no room for into another.
static void add_buffers(Scene *scene)
{
    const GPtrArray *all = scene->peek->trace->memory.by_address;
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) folds = g_hash_table_new(NULL, NULL);
    unsigned first = all->len - MIN(all->len, SCANNED_ALLOCATIONS);
    unsigned hidden = 0;
    for (unsigned i = first; i < all->len; i++)
        if (is_shown(scene, all->pdata[i]))
            g_hash_table_insert(counts, origin_of(all->pdata[i]),
                                (char *)g_hash_table_lookup(counts, origin_of(all->pdata[i])) + 1);
    for (unsigned i = first, shown = 0; i < all->len; i++) {
        Allocation *allocation = all->pdata[i];
        if (!is_shown(scene, allocation))
            continue;
        bool may_fold =
            !allocation->name && !allocation->is_blamed &&
            GPOINTER_TO_UINT(g_hash_table_lookup(counts, origin_of(allocation))) > MAX_UNFOLDED;
        Box *fold = may_fold ? g_hash_table_lookup(folds, origin_of(allocation)) : NULL;
        if (fold) {
            fold->count++;
            g_hash_table_insert(scene->buffers, allocation, fold);
        } else if (shown++ >= MAX_BUFFERS && !allocation->is_blamed) {
            g_hash_table_insert(scene->buffers, allocation, NULL);
            hidden++;
        } else if ((fold = add_buffer(scene, allocation)) && may_fold) {
            g_hash_table_insert(folds, origin_of(allocation), fold);
        }
    }
    if (hidden > 0)
        rows_add_text(add_box(scene, BOX_FRAME, true, "not shown"),
                      say_count(hidden, "more allocation"), false);
}

static Box *follow_on_host(Scene *scene, uint64_t address, ArrowState *state)
{
    for (unsigned i = 0; i < scene->variables->len; i++) {
        Variable *variable = &g_array_index(scene->variables, Variable, i);
        if (address - variable->address < MAX(type_size(&variable->type), 1))
            return scene->frames->pdata[i];
    }
    for (unsigned i = 0; i < scene->boxes->len; i++) {
        Box *box = scene->boxes->pdata[i];
        if (address - box->base < box->size)
            return box;
    }
    uint64_t start = 0;
    uint64_t size = 0;
    HostRange range = host_check(scene->peek->host, address, 1, true);
    host_locate(scene->peek->host, address, &start, &size);
    if (range.is_mapped && range.valid == 0 && address - start < size)
        *state = ARROW_FREED;
    if (range.valid == 0 || address - start >= size || scene->boxes->len >= MAX_BOXES ||
        debug_symbol(scene->diagnosis->debug, address))
        return NULL;
    Box *box = add_box(scene, BOX_BUFFER, false, NULL);
    box->base = start;
    box->size = size;
    return box;
}

Box *scene_follow(Scene *scene, const Box *from, uint64_t address, ArrowState *state)
{
    Allocation *allocation = NULL;
    PointerClass class = memory_map_classify(&scene->peek->trace->memory, address, 1, &allocation);
    bool is_for_device =
        from->is_on_device &&
        !(from->allocation && from->allocation->kind == MEMORY_MANAGED && !scene->peek->launch);
    *state = address == 0                                     ? ARROW_NULL
             : class == POINTER_UNSET                         ? ARROW_UNSET
             : class == POINTER_FREED                         ? ARROW_FREED
             : class == POINTER_NULL || class == POINTER_WILD ? ARROW_WILD
             : class == POINTER_PLACEHOLDER || (class == POINTER_HOST && is_for_device)
                 ? ARROW_WRONG_SIDE
                 : ARROW_VALID;
    if (class == POINTER_HOST)
        return follow_on_host(scene, address, state);
    void *box = NULL;
    if (!allocation || class == POINTER_PLACEHOLDER ||
        g_hash_table_lookup_extended(scene->buffers, allocation, NULL, &box))
        return box;
    return scene->boxes->len < MAX_BOXES && (!allocation->is_freed || allocation->is_blamed)
               ? add_buffer(scene, allocation)
               : NULL;
}

static void count_pointer(const char *path G_GNUC_UNUSED, uint64_t address G_GNUC_UNUSED,
                          Dwarf_Die *type G_GNUC_UNUSED, void *count)
{
    ++*(unsigned *)count;
}

// The host's stand-in for a __device__ variable has its type. Says whether a variable is one.
static bool take_symbol(Scene *scene, Variable *variable)
{
    Allocation *symbol = NULL;
    Dwarf_Die plain;
    Dwarf_Die element = variable->type;
    if (memory_map_classify(&scene->peek->trace->memory, variable->address, 1, &symbol) !=
        POINTER_PLACEHOLDER)
        return false;
    if (type_peel(&variable->type, &plain) == DW_TAG_array_type)
        type_of(&plain, &element);
    g_hash_table_insert(scene->types, symbol, g_memdup2(&element, sizeof element));
    return true;
}

// Callers come first, and a function's variables in the order of their declarations.
static int compare_variables(const void *left, const void *right)
{
    const Variable *a = left;
    const Variable *b = right;
    return a->depth != b->depth ? (int)b->depth - (int)a->depth
                                : a->declared.line - b->declared.line;
}

static void add_frames(Scene *scene)
{
    GArray *variables = scene->variables;
    unsigned outermost = 0;
    g_array_sort(variables, compare_variables);
    for (unsigned i = variables->len; i-- > 0;) {
        Variable *variable = &g_array_index(variables, Variable, i);
        outermost = variable->function ? variable->depth : outermost;
        if (take_symbol(scene, variable))
            g_array_remove_index(variables, i);
    }
    Box *box = NULL;
    for (unsigned i = 0; i < variables->len; i++) {
        const Variable *variable = &g_array_index(variables, Variable, i);
        bool is_near = !variable->function || variable->depth < MAX_FRAME_DEPTH ||
                       variable->depth == outermost;
        if (i == 0 || variable->depth != variable[-1].depth)
            box = is_near ? add_box(scene, BOX_FRAME, false,
                                    variable->function ? variable->function : "globals")
                          : NULL;
        g_ptr_array_add(scene->frames, box);
    }
}

static void fill_frames(Scene *scene)
{
    for (unsigned i = 0, plain_count = 0; i < scene->variables->len; i++) {
        Variable *variable = &g_array_index(scene->variables, Variable, i);
        Box *box = scene->frames->pdata[i];
        Dwarf_Die plain;
        unsigned pointers = 0;
        type_visit_pointers(&variable->type, "", 0, count_pointer, &pointers);
        plain_count = i > 0 && box == scene->frames->pdata[i - 1] ? plain_count : 0;
        if (box && (pointers > 0 || type_peel(&variable->type, &plain) != DW_TAG_base_type ||
                    plain_count++ < MAX_PLAIN_VARIABLES))
            rows_add_variable(scene, box, variable->name, &variable->type, variable->address);
    }
}

static const char *say_shape(Dim3 size)
{
    return size.z > 1   ? say("(%u,%u,%u)", size.x, size.y, size.z)
           : size.y > 1 ? say("(%u,%u)", size.x, size.y)
                        : say("%u", size.x);
}

static void add_kernel(Scene *scene, const Launch *launch)
{
    const Kernel *kernel = launch->kernel;
    Box *box = add_box(scene, BOX_KERNEL, true,
                       say("%s<<<%s, %s%s>>>", kernel->name, say_shape(launch->grid),
                           say_shape(launch->block),
                           launch->shared ? say(", %u", (unsigned)launch->shared) : ""));
    g_autoptr(GArray) types = debug_argument_types(scene->diagnosis->debug, launch->site);
    for (uint32_t i = 0; i < MIN(types->len, kernel->parameter_count); i++) {
        const char *name = parameter_name(scene->diagnosis, kernel, (int)i);
        rows_add_variable(scene, box, name ? name : say("#%u", i + 1),
                          &g_array_index(types, Dwarf_Die, i),
                          PEEK_ARGUMENTS + kernel->parameters[i].offset);
    }
}

// A buffer gets its type from a pointer to it, which may be in another buffer; or else from one
// that was allocated at the same place.
static void fill_buffers(Scene *scene)
{
    for (Box *next = NULL;; next = NULL) {
        for (unsigned i = 0; i < scene->boxes->len; i++) {
            Box *box = scene->boxes->pdata[i];
            if (box->kind == BOX_BUFFER && !box->is_filled &&
                (!next || (box->is_typed && !next->is_typed)))
                next = box;
        }
        if (!next)
            return;
        for (unsigned i = 0; i < scene->boxes->len && next->allocation && !next->is_typed; i++) {
            const Box *twin = scene->boxes->pdata[i];
            next->element = twin->element;
            next->is_typed = twin->is_typed && twin->allocation && !twin->allocation->name &&
                             origin_of(twin->allocation) == origin_of(next->allocation);
        }
        rows_fill_buffer(scene, next);
    }
}

static const char *say_title(const Scene *scene, Box *box)
{
    const Allocation *allocation = box->allocation;
    uint64_t unit = box->is_typed ? type_size(&box->element) : 0;
    const char *size =
        unit > 0 && box->size % unit == 0 &&
                strlen(type_name(&box->element)) < sizeof "unsigned long long"
            ? say("%s[%" G_GUINT64_FORMAT "]", type_name(&box->element), box->size / unit)
            : say_count(box->size, "byte");
    if (!allocation)
        return say("heap: %s", size);
    if (allocation->name)
        return say("%s %s", allocation->kind == MEMORY_CONSTANT ? "__constant__" : "__device__",
                   allocation->name);
    Actor maker = {.site = allocation->allocated, .device_line = allocation->declared};
    SourceLine at = actor_line(scene->diagnosis, &maker);
    g_autofree char *file = at.line && g_strcmp0(at.file, scene->diagnosis->first_file) != 0
                                ? g_path_get_basename(at.file)
                                : NULL;
    return say("%s%s%s%s", box->count > 1 ? say("%u x ", box->count) : "",
               allocation->kind == MEMORY_MANAGED       ? "managed "
               : allocation_is_host_visible(allocation) ? "pinned "
                                                        : "",
               size,
               file      ? say(", %s:%d", file, at.line)
               : at.line ? say(", line %d", at.line)
                         : "");
}

static void aim(const Scene *scene, const Arrow *arrow)
{
    Box *box = arrow->target;
    unsigned index = 0;
    unsigned row = 0;
    g_ptr_array_find(scene->boxes, box, &index);
    while (row < box->spans->len &&
           arrow->address - g_array_index(box->spans, StackPiece, row).address >=
               g_array_index(box->spans, StackPiece, row).size)
        row++;
    const Allocation *allocation = memory_map_find(&scene->peek->trace->memory, arrow->address);
    uint64_t base = allocation ? allocation->base
                    : box->kind == BOX_BUFFER || row == box->spans->len
                        ? box->base
                        : g_array_index(box->spans, StackPiece, row).address;
    int64_t unit = box->is_typed ? (int64_t)type_size(&box->element) : 1;
    int64_t offset = base ? (int64_t)(arrow->address - base) : 0;
    json_object_update_new(arrow->row, json_pack("{s:i, s:i, s:I}", "box", index, "row",
                                                 row < box->spans->len ? row : 0, "element",
                                                 (json_int_t)(offset / unit)));
}

// NULL for a box that has no elements to ask about.
static json_t *describe_elements(const Shapes *shapes, const Peek *peek, const Box *box)
{
    if (!box->allocation || !box->allocation->storage || box->size == 0)
        return NULL;
    Shape shape = shapes_find(shapes, peek->site, box->allocation, 0);
    return shape_to_json(&shape);
}

json_t *snapshot_take(const Shapes *shapes, const Peek *peek)
{
    Diagnosis *diagnosis = shapes->diagnosis;
    static const char *const kinds[] = {"frame", "kernel", "buffer"};
    g_autoptr(GPtrArray) boxes = g_ptr_array_new_with_free_func(box_free);
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    g_autoptr(GHashTable) buffers = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) arrows = g_array_new(FALSE, FALSE, sizeof(Arrow));
    g_autoptr(GArray) variables = debug_variables(diagnosis->debug, peek->site);
    Scene scene = {diagnosis, peek, shapes->types, boxes, buffers, arrows, variables, frames};
    add_frames(&scene);
    add_buffers(&scene);
    fill_frames(&scene);
    if (peek->launch && peek->launch->kernel->parameter_count > 0)
        add_kernel(&scene, peek->launch);
    fill_buffers(&scene);
    for (unsigned i = 0; i < arrows->len; i++)
        aim(&scene, &g_array_index(arrows, Arrow, i));
    json_t *list = json_array();
    for (unsigned i = 0; i < boxes->len; i++) {
        Box *box = boxes->pdata[i];
        g_autofree char *title =
            g_utf8_make_valid(box->title ? box->title : say_title(&scene, box), -1);
        json_array_append_new(
            list, json_pack("{s:s, s:s, s:s, s:O, s:o*}", "kind", kinds[box->kind], "side",
                            box->is_on_device ? "device" : "host", "title", title, "rows",
                            box->rows, "buffer", describe_elements(shapes, peek, box)));
    }
    return list;
}

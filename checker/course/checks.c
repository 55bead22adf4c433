#include "checker/course/checks.h"

#include "checker/trace/trace.h"
#include "checker/trace/uses.h"

static void read_output(Reader *reader, Node *value, Check *check)
{
    if (!node_is_mapping(value)) {
        check->comparison.mode =
            (CompareMode)reader_choice(reader, value, "a way to compare output",
                                       (const char *[]){"exact", "tokens", "any-order", NULL});
        return;
    }
    reader_expect_keys(reader, value, (const char *[]){"tolerance", NULL});
    check->comparison =
        (Comparison){COMPARE_NUMBERS,
                     .tolerance = reader_real(reader, reader_need(reader, value, "tolerance"), 0)};
}

static void read_forbid(Reader *reader, Node *value, Check *check)
{
    const char *names[USE_COUNT + 1] = {0};
    for (int use = 0; use < USE_COUNT; use++)
        names[use] = use_name(use);
    for (unsigned i = 0; i < reader_length(reader, value); i++)
        reader_choice(reader, reader_item(reader, value, i),
                      "a runtime call or a feature that cufix knows", names);
    check->uses = reader_texts(reader, value);
}

static void read_computed_on_device(Reader *reader, Node *value, Check *check)
{
    check->is_on = reader_boolean(reader, value);
}

static void read_frees_host_memory(Reader *reader, Node *value, Check *check)
{
    check->is_on = reader_boolean(reader, value);
}

static void read_forbid_warning(Reader *reader, Node *value, Check *check)
{
    check->warning = g_strdup(reader_text(reader, value));
}

static void read_require(Reader *reader, Node *value, Check *check)
{
    read_forbid(reader, value, check);
}

static void read_exit_status(Reader *reader, Node *value, Check *check)
{
    check->is_on = reader_choice(reader, value, "a way to compare exit statuses",
                                 (const char *[]){"any", "exact", NULL}) == 1;
}

static void read_inject_failure(Reader *reader, Node *value, Check *check)
{
    static const char *const kinds[] = {"allocation", "launch", NULL};
    Node *kind = node_is_mapping(value) ? reader_only_key(reader, value) : value;
    if (!kind)
        reader_fail(reader, value,
                    "this should be `allocation` or `launch`, or one of them with a number, such "
                    "as `{launch: 2}`");
    int choice = reader_choice(reader, kind, "a call that can be made to fail", kinds);
    check->injection =
        (Injection){choice ? INJECT_LAUNCH : INJECT_ALLOCATION,
                    node_is_mapping(value)
                        ? (unsigned)reader_integer(
                              reader, reader_find(reader, value, kinds[choice]), 1, G_MAXINT, 1)
                        : 0};
}

static void read_budget(Reader *reader, Node *value, Check *check)
{
    reader_expect_keys(reader, value, measure_budget_names());
    for (Measure i = 0; i < MEASURE_COUNT; i++)
        check->ratios[i] = reader_real(reader, reader_find(reader, value, measure_name(i)), -1);
}

static void (*const readers[])(Reader *, Node *, Check *) = {
#define X(name, key, suffix, flags) read_##suffix,
    CHECK_TYPES(X)
#undef X
};

const char *const check_keys[] = {
#define X(name, key, suffix, flags) key,
    CHECK_TYPES(X)
#undef X
        "message",
    "name", "points", "cases", NULL};

bool check_type_is(CheckType type, unsigned flag)
{
    static const unsigned flags_of[] = {
#define X(name, key, suffix, flags) flags,
        CHECK_TYPES(X)
#undef X
    };
    return flags_of[type] & flag;
}

static void check_clear(void *data)
{
    g_free(((Check *)data)->message);
    g_free(((Check *)data)->name);
    g_free(((Check *)data)->warning);
    g_strfreev(((Check *)data)->uses);
    g_strfreev(((Check *)data)->cases);
}

static Check read_check(Reader *reader, Node *node)
{
    reader_expect_keys(reader, node, check_keys);
    Check check = {.is_on = true,
                   .message = g_strdup(reader_text(reader, reader_find(reader, node, "message")))};
    unsigned count = 0;
    for (size_t type = 0; type < G_N_ELEMENTS(readers); type++) {
        Node *value = reader_find(reader, node, check_keys[type]);
        if (value && count++ == 0) {
            check.type = (CheckType)type;
            readers[type](reader, value, &check);
        }
    }
    Node *points = reader_find(reader, node, "points");
    Node *name = reader_find(reader, node, "name");
    check.points = reader_real(reader, points, 0);
    check.name = g_strdup(name ? reader_text(reader, name) : check_keys[check.type]);
    if (points && check_type_is(check.type, CHECK_SCORES_CASES))
        reader_fail(
            reader, points,
            "output and exit status earn the points of each case, so give those `points` instead");
    Node *cases = reader_find(reader, node, "cases");
    check.cases = reader_texts(reader, cases);
    if (cases && (check.type != CHECK_BUDGET || !*check.cases))
        reader_fail(reader, cases, "`cases` goes with a `budget`, and names at least one case");
    if (count != 1)
        reader_fail(reader, node,
                    "each entry of `checks` should hold one check, after a dash of its own");
    return check;
}

GArray *checks_read(Reader *reader, Node *list)
{
    GArray *checks = g_array_new(FALSE, FALSE, sizeof(Check));
    g_array_set_clear_func(checks, check_clear);
    for (unsigned i = 0; i < reader_length(reader, list); i++) {
        Check check = read_check(reader, reader_item(reader, list, i));
        g_array_append_val(checks, check);
    }
    return checks;
}

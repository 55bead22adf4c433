#include "runner/classroom/roster.h"

#define NAME_HEADINGS "name", "student", "full name", "student name"
#define LAST_NAME_HEADINGS "last name", "surname", "family name"
#define LOGIN_HEADINGS                                                                            \
    "login", "username", "login ID", "SIS Login ID", "email", "email address", "ID", "ID number", \
        "student ID", "SIS User ID", "canvas user ID"
#define GROUP_HEADINGS "group", "group name", "team", "team name"

enum { SEVERAL_ROWS = G_MAXINT };

struct RosterIndex {
    int name, first_name, last_name, id; // Columns.
    GArray *logins;
    GHashTable *by_login; // Rows.
    GHashTable *by_name;
    GHashTable *by_id;
};

unsigned roster_points_row(const Roster *roster)
{
    enum { ROWS_BELOW = 3 };
    const Table *table = roster->table;
    for (unsigned row = table->header + 1;
         row < MIN(table->rows->len, table->header + 1 + ROWS_BELOW); row++)
        if (table_find_in_row(table, row, "Points Possible") >= 0)
            return row;
    return 0;
}

static Platform find_platform(const Roster *roster)
{
    const Table *table = roster->table;
    return TABLE_COLUMN(table, "Identifier") >= 0 && TABLE_COLUMN(table, "Grade") >= 0
               ? PLATFORM_MOODLE
           : TABLE_COLUMN(table, "ID") >= 0 && TABLE_COLUMN(table, "Section") >= 0 &&
                   (roster_points_row(roster) || TABLE_COLUMN(table, "SIS Login ID") >= 0)
               ? PLATFORM_CANVAS
               : PLATFORM_NONE;
}

const char *roster_id(const Roster *roster, unsigned row)
{
    const char *cell = table_cell(roster->table, row, roster->index->id);
    const char *id = cell + strcspn(cell, G_CSET_DIGITS); // Moodle writes "Participant 12".
    g_autofree char *digits = g_strndup(id, strspn(id, G_CSET_DIGITS));
    return *digits ? g_intern_string(digits) : NULL;
}

char *roster_name(const Roster *roster, unsigned row)
{
    const struct RosterIndex *index = roster->index;
    char *name = index->name >= 0
                     ? g_strdup(table_cell(roster->table, row, index->name))
                     : g_strjoin(" ", table_cell(roster->table, row, index->first_name),
                                 table_cell(roster->table, row, index->last_name), NULL);
    return g_strstrip(name);
}

static const char *login_at(const Roster *roster, unsigned row, unsigned number)
{
    return table_cell(roster->table, row, g_array_index(roster->index->logins, int, number));
}

char *roster_label(const Roster *roster, unsigned row)
{
    if (roster->platform && !roster_id(roster, row)) // Such as a row of totals.
        return g_strdup("");
    g_autofree char *name = roster_name(roster, row);
    const char *label = name;
    for (unsigned i = 0; !*label && i < roster->index->logins->len; i++)
        label = login_at(roster, row, i);
    return g_strdup(!*label && roster_id(roster, row) ? roster_id(roster, row) : label);
}

json_t *roster_logins(const Roster *roster, unsigned row)
{
    json_t *logins = json_object();
    for (unsigned i = 0; i < roster->index->logins->len; i++) {
        g_autofree char *login = g_ascii_strdown(login_at(roster, row, i), -1);
        json_object_set_new(logins, login, json_true());
        login[strcspn(login, "@")] = '\0';
        json_object_set_new(logins, login, json_true());
    }
    json_object_del(logins, "");
    return logins;
}

// Takes the key.
static void add_key(GHashTable *rows, char *key, unsigned row)
{
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(rows, key));
    if (*key)
        g_hash_table_insert(rows, key,
                            GUINT_TO_POINTER(known && known != row ? SEVERAL_ROWS : row));
    else
        g_free(key);
}

static unsigned find_key(GHashTable *rows, const char *key)
{
    unsigned row = GPOINTER_TO_UINT(g_hash_table_lookup(rows, key));
    return row == SEVERAL_ROWS ? 0 : row;
}

static void index_row(const Roster *roster, unsigned row)
{
    const struct RosterIndex *index = roster->index;
    g_autofree char *name = roster_label(roster, row);
    const char *split = strchr(name, ',') ? strchr(name, ',') : strrchr(name, ' ');
    g_autofree char *turned =
        split ? g_strdup_printf("%s%.*s", split, (int)(split - name), name) : g_strdup(name);
    add_key(index->by_name, names_fold(name), row);
    add_key(index->by_name, names_fold(turned), row);
    g_autoptr(json_t) logins = roster_logins(roster, row);
    for (void *at = json_object_iter(logins); at; at = json_object_iter_next(logins, at))
        add_key(index->by_login, g_strdup(json_object_iter_key(at)), row);
    if (roster_id(roster, row))
        add_key(index->by_id, g_strdup(roster_id(roster, row)), row);
}

unsigned roster_find_id(const Roster *roster, const char *id)
{
    return find_key(roster->index->by_id, id);
}

unsigned roster_find_login(const Roster *roster, const char *login)
{
    g_autofree char *lower = g_ascii_strdown(login, -1);
    return find_key(roster->index->by_login, lower);
}

unsigned roster_find_name(const Roster *roster, const char *name)
{
    g_autofree char *folded = names_fold(name);
    return find_key(roster->index->by_name, folded);
}

static void group_free(void *data)
{
    Group *group = data;
    g_free(group->name);
    g_free(group->spellings[0]);
    g_free(group->spellings[1]);
    g_array_unref(group->rows);
    g_free(group);
}

bool group_has(const Group *group, unsigned row)
{
    for (unsigned i = 0; i < group->rows->len; i++)
        if (g_array_index(group->rows, unsigned, i) == row)
            return true;
    return false;
}

static gboolean is_called(const void *group, const void *name)
{
    return g_str_equal(((const Group *)group)->name, name);
}

static void join_group(const Roster *roster, const char *name, unsigned row)
{
    unsigned at = roster->groups->len;
    if (!*name || !row)
        return;
    if (!g_ptr_array_find_with_equal_func(roster->groups, name, is_called, &at)) {
        char *plain = names_as_in_file(name);
        Group group = {
            g_strdup(name), {plain, names_fold(plain)}, g_array_new(FALSE, FALSE, sizeof row)};
        g_ptr_array_add(roster->groups, g_memdup2(&group, sizeof group));
    }
    const Group *group = roster->groups->pdata[at];
    if (!group_has(group, row))
        g_array_append_val(group->rows, row);
}

// `Team 1.1` and `Team 11` have the same letters, so the closer spelling goes first.
GPtrArray *roster_find_groups(const Roster *roster, const char *name)
{
    GPtrArray *found = g_ptr_array_new();
    g_autofree char *plain = names_as_in_file(name);
    g_autofree char *letters = names_fold(plain);
    for (int is_loose = 0; is_loose <= 1 && found->len == 0; is_loose++) {
        const char *wanted = is_loose ? letters : plain;
        for (unsigned i = 0; i < roster->groups->len && *wanted; i++)
            if (g_str_equal(((const Group *)roster->groups->pdata[i])->spellings[is_loose], wanted))
                g_ptr_array_add(found, roster->groups->pdata[i]);
    }
    return found;
}

Roster *roster_read(const char *path, GError **error)
{
    Table *table = table_read(
        path,
        (const char *[]){NAME_HEADINGS, LAST_NAME_HEADINGS, LOGIN_HEADINGS, "Identifier", NULL},
        error);
    if (!table)
        return NULL;
    Roster *roster = g_new(Roster, 1);
    *roster = (Roster){.table = table,
                       .groups = g_ptr_array_new_with_free_func(group_free),
                       .index = g_new(struct RosterIndex, 1)};
    roster->platform = find_platform(roster);
    roster->first = MAX(table->header, roster_points_row(roster)) + 1;
    *roster->index =
        (struct RosterIndex){TABLE_COLUMN(table, NAME_HEADINGS),
                             TABLE_COLUMN(table, "first name", "given name"),
                             TABLE_COLUMN(table, LAST_NAME_HEADINGS),
                             roster->platform ? TABLE_COLUMN(table, "Identifier", "ID") : -1,
                             g_array_new(FALSE, FALSE, sizeof(int)),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (const char *const *heading = (const char *[]){LOGIN_HEADINGS, NULL}; *heading; heading++)
        g_array_append_vals(roster->index->logins, &(int){TABLE_COLUMN(table, *heading)}, 1);
    int groups = TABLE_COLUMN(table, GROUP_HEADINGS);
    for (unsigned row = roster->first; row < table->rows->len; row++) {
        g_autofree char *label = roster_label(roster, row);
        index_row(roster, row);
        join_group(roster, table_cell(table, row, groups), *label ? row : 0);
    }
    return roster;
}

// The row that has the same student as a row of another table.
static unsigned find_member(const Roster *roster, const Roster *members, unsigned at)
{
    g_autofree char *name = roster_name(members, at);
    for (unsigned i = 0; i < members->index->logins->len; i++) {
        unsigned row = roster_find_login(roster, login_at(members, at, i));
        g_autofree char *known = row ? roster_name(roster, row) : NULL;
        if (row && (!*name || !*known || names_agree(name, known) || names_agree(known, name)))
            return row;
    }
    return roster_find_name(roster, name);
}

bool roster_read_groups(Roster *roster, const char *path, GError **error)
{
    g_autoptr(Roster) members = roster_read(path, error);
    int column = members ? TABLE_COLUMN(members->table, GROUP_HEADINGS) : -1;
    if (column < 0)
        return members && fail(error, "%s has no column `group` or `group_name`", path);
    for (unsigned at = members->first; at < members->table->rows->len; at++) {
        g_autofree char *label = roster_label(members, at);
        const char *group = *label ? table_cell(members->table, at, column) : "";
        unsigned row = find_member(roster, members, at);
        if (*group && !row)
            return fail(error,
                        "%s, row %u: `%s` does not fit one row of the roster. Add their login, or "
                        "remove the row if they have left",
                        path, at + 1, label);
        join_group(roster, group, row);
    }
    return true;
}

void roster_free(Roster *roster)
{
    g_array_unref(roster->index->logins);
    g_hash_table_unref(roster->index->by_login);
    g_hash_table_unref(roster->index->by_name);
    g_hash_table_unref(roster->index->by_id);
    g_free(roster->index);
    g_ptr_array_unref(roster->groups);
    table_free(roster->table);
    g_free(roster);
}

// The number in a file's name need not be its sender's. For group work, Moodle 4.1 and later give
// the group's name and the group's number, and Canvas the group's name and one member's number.
// Earlier Moodles give each member a copy, as GROUP-NAME with that member's number. So a number
// counts only where the name beside it agrees.
#include "runner/classroom/matching.h"

typedef struct {
    unsigned row;
    const Group *group;
} Match;

typedef struct {
    const Roster *roster;
    bool counts_drafts;
    bool has_prefixes;
    Class *class;
    unsigned *claims; // How many submissions each row has.
} Matching;

// Where the student's own name may start, after `name` does: Moodle puts a dash after the group's.
static const char *next_start(const Student *sender, const char *name)
{
    const char *dash = sender->platform == PLATFORM_MOODLE ? strchr(name, '-') : NULL;
    return dash ? dash + 1 : NULL;
}

static bool is_anonymous(const Student *sender)
{
    return sender->platform == PLATFORM_MOODLE
               ? g_regex_match_simple("(^|-)Participant$", sender->name, 0, 0)
               : g_strcmp0(sender->name, sender->id) == 0;
}

static bool has_name_of_row(const Roster *roster, const Student *sender, unsigned row)
{
    g_autofree char *known = roster_name(roster, row);
    if (is_anonymous(sender) || (!*known && roster->groups->len == 0))
        return true;
    for (const char *name = sender->name; name; name = next_start(sender, name))
        if (names_agree(name, known))
            return true;
    return false;
}

// Whether every name is GROUP-NAME. Otherwise, what comes before a dash is part of a student's.
static bool has_group_prefixes(const Roster *roster, const Class *class)
{
    for (unsigned i = 0; i < class->students->len; i++) {
        const Student *sender = class->students->pdata[i];
        if (sender->platform == PLATFORM_MOODLE &&
            (!next_start(sender, sender->name) || roster_find_name(roster, sender->name)))
            return false;
    }
    return true;
}

// Where there is no number to go by. A download has names, which could happen to spell another
// student's login.
static unsigned find_by_name(const Matching *matching, const Student *sender)
{
    unsigned row = sender->platform ? 0 : roster_find_login(matching->roster, sender->name);
    for (const char *name = sender->name; name && !row;
         name = matching->has_prefixes ? next_start(sender, name) : NULL)
        row = roster_find_name(matching->roster, name);
    return row;
}

// `member` is a row that the group must have, or zero.
static const Group *find_group(const Roster *roster, const Student *sender, unsigned member)
{
    g_autoptr(GPtrArray) groups = roster_find_groups(roster, sender->name);
    for (unsigned i = groups->len; member && i-- > 0;)
        if (!group_has(groups->pdata[i], member))
            g_ptr_array_remove_index(groups, i);
    return groups->len == 1 ? groups->pdata[0] : NULL;
}

static Match find_match(const Matching *matching, Student *sender)
{
    const Roster *roster = matching->roster;
    if (!roster->platform || !sender->platform) {
        unsigned row = find_by_name(matching, sender);
        const Group *group = find_group(roster, sender, row);
        return (Match){group ? 0 : row, group};
    }
    if (sender->platform != roster->platform)
        return (Match){0};
    unsigned row = sender->id ? roster_find_id(roster, sender->id) : 0;
    const Group *group = roster->platform == PLATFORM_MOODLE ? find_group(roster, sender, 0)
                         : row                               ? find_group(roster, sender, row)
                                                             : NULL;
    if (group || !row || has_name_of_row(roster, sender, row))
        return (Match){group ? 0 : row, group};
    g_autofree char *owner = roster_label(roster, row);
    sender->mismatch = g_strdup_printf("the number %s is that of %s", sender->id, owner);
    return (Match){0};
}

// Moodle's status is such as "Submitted for grading - 2 days 1 hour late - Graded". A reopened
// attempt starts with a copy of the last, and is a draft until it is handed in.
static void read_status(const Matching *matching, Student *student)
{
    const Table *table = matching->roster->table;
    if (matching->roster->platform != PLATFORM_MOODLE)
        return;
    const char *status = table_cell(table, student->row, TABLE_COLUMN(table, "Status"));
    g_autoptr(GRegex) lateness = g_regex_new("(\\w[\\w ]*?) +late\\b", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    student->is_draft = !matching->counts_drafts &&
                        g_regex_match_simple("^(draft|reopened)\\b", status, G_REGEX_CASELESS, 0);
    if (g_regex_match(lateness, status, 0, &match) && !student->is_draft)
        student->late_by = g_match_info_fetch(match, 1);
    student->is_late |= student->late_by != NULL;
}

static void give_row(const Matching *matching, Student *student, unsigned row)
{
    g_autofree char *label = roster_label(matching->roster, row);
    student->row = row;
    json_object_update_new(student->logins, roster_logins(matching->roster, row));
    if (g_strcmp0(label, student->id) != 0) {
        g_free(student->name);
        student->name = g_strdelimit(names_tame(label), "\n", ' ');
    }
    if (!student->is_absent)
        read_status(matching, student);
}

static Student *add_row(const Matching *matching, unsigned row)
{
    g_autofree char *label = roster_label(matching->roster, row);
    return class_add_student(matching->class, label, roster_id(matching->roster, row));
}

static void share_with_members(const Matching *matching, Student *work, const Group *group)
{
    g_free(work->name);
    work->name = g_strdelimit(names_tame(group->name), "\n", ' ');
    work->is_draft = true;
    for (unsigned i = 0; i < group->rows->len; i++) {
        unsigned row = g_array_index(group->rows, unsigned, i);
        Student *member = add_row(matching, row);
        member->group = work;
        member->is_late = work->is_late;
        give_row(matching, member, row);
        work->is_draft &= member->is_draft;
        member->is_stranger = matching->claims[row] > 1;
        member->row = member->is_stranger ? 0 : row;
        if (member->is_stranger)
            member->mismatch = g_strdup_printf("in %s, and in another submission", work->name);
    }
}

void matching_apply(const Roster *roster, bool counts_drafts, Class *class)
{
    g_autofree unsigned *claims = g_new0(unsigned, roster->table->rows->len);
    Matching matching = {roster, counts_drafts, has_group_prefixes(roster, class), class, claims};
    unsigned count = class->students->len;
    g_autofree Match *matches = g_new(Match, count);
    for (unsigned i = 0; i < count; i++) {
        matches[i] = find_match(&matching, class->students->pdata[i]);
        claims[matches[i].row]++;
        for (unsigned j = 0; matches[i].group && j < matches[i].group->rows->len; j++)
            claims[g_array_index(matches[i].group->rows, unsigned, j)]++;
    }
    for (unsigned i = 0; i < count; i++) {
        Student *sender = class->students->pdata[i];
        unsigned row = matches[i].row;
        if (matches[i].group)
            share_with_members(&matching, sender, matches[i].group);
        else if (row && claims[row] == 1)
            give_row(&matching, sender, row);
        else
            sender->is_stranger = true;
        if (row && sender->is_stranger)
            sender->mismatch = g_strdup("another submission fits the same row");
    }
    for (unsigned i = count; i-- > 0;)
        if (matches[i].group)
            g_ptr_array_add(class->groups, g_ptr_array_steal_index(class->students, i));
    for (unsigned row = roster->first; row < roster->table->rows->len; row++) {
        g_autofree char *label = roster_label(roster, row);
        if (claims[row] || !*label)
            continue;
        Student *student = add_row(&matching, row);
        student->is_absent = true;
        give_row(&matching, student, row);
    }
}

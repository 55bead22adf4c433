#include "runner/text/steps.h"

static json_int_t moment_of(const Report *report, size_t index)
{
    return json_integer_value(json_object_get(json_array_get(report->steps, index), "moment"));
}

static unsigned find_step(const Report *report, const Finding *finding)
{
    unsigned index = 0;
    while (index + 1 < json_array_size(report->steps) &&
           (uint64_t)moment_of(report, index) < finding->moment)
        index++;
    return index;
}

unsigned steps_find_focus(const Report *report)
{
    const Finding *first = report_shown_error(report);
    if (first && first->moment)
        return find_step(report, first);
    for (unsigned i = 0; i < json_array_size(report->steps); i++)
        if (json_object_get(json_array_get(report->steps, i), "launch"))
            return i;
    return 0;
}

json_t *steps_list_buffers(const json_t *step)
{
    const json_t *boxes = json_object_get(step, "boxes");
    json_t *buffers = json_array();
    for (size_t i = 0; i < json_array_size(boxes); i++)
        if (json_int_member(json_object_get(json_array_get(boxes, i), "buffer"), "elements") > 0)
            json_array_append(buffers, json_object_get(json_array_get(boxes, i), "buffer"));
    return buffers;
}

void steps_write_heading(Page *page, const Report *report, unsigned index, CheckedFile file)
{
    const json_t *step = json_array_get(report->steps, index);
    const json_t *last = json_array_get(report->steps, json_array_size(report->steps) - 1);
    int line = json_int_member(step, "line");
    page_format(page, ROLE_STRONG, "step %d", json_int_member(step, "number"));
    if (report->is_inspected)
        page_format(page, ROLE_FAINT, "/%d", json_int_member(last, "number"));
    page_put(page, ROLE_PLAIN, "  ");
    if (line == 0)
        page_put(page, ROLE_PLAIN,
                 moment_of(report, index) == MOMENT_END ? "the program has ended"
                                                        : json_text_member(step, "call"));
    result_write_place(page, ROLE_FAINT, json_text_member(step, "file"), line, file);
    page_cite(page, ROLE_SELECTED, json_text_member(step, "file"), line);
    result_write_code(page, json_text_member(step, "file"), line, file);
    page_start(page, 0);
    if (json_object_get(step, "failure"))
        page_format(page, ROLE_BAD, "%s it fails with %s\n", glyph(GLYPH_FAIL),
                    json_text_member(step, "failure"));
}

void steps_write_picture(Page *page, const Report *report, unsigned index, Highlight highlight)
{
    const json_t *boxes = json_object_get(json_array_get(report->steps, index), "boxes");
    if (json_array_size(boxes) == 0)
        page_put(page, ROLE_FAINT, "No memory is in use.");
    else if (page->is_spoken)
        picture_tell(page, boxes);
    else
        picture_draw(page, boxes, highlight);
    page_start(page, 0);
}

void steps_write_findings(Page *page, const Report *report, unsigned index, CheckedFile file)
{
    for (unsigned i = 0; i < report->findings->len; i++) {
        const Finding *finding = report->findings->pdata[i];
        if (finding->moment && report_shows(report, finding) && find_step(report, finding) == index)
            result_write_finding(page, finding, file, false);
    }
}

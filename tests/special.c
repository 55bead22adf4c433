// Every special rule is used by name, and has both a test and a near miss.
#include "checker/trace/special.h"
#include "checker/grade/garbage.h"
#include "tests/suites.h"

static void test_rule(const void *name)
{
    const char *const searches[][2] = {
        {text_of("\\bSPECIAL_%s\\b", (const char *)name), "checker"},
        {text_of("// rule: %s$", (const char *)name), "tests"},
        {text_of("// near miss: %s$", (const char *)name), "tests"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++) {
        g_autoptr(Result) result = COMMAND(NULL, "grep", "-rqE", searches[i][0], searches[i][1]);
        if (result->status != 0)
            g_error("nothing in %s/ matches `%s`", searches[i][1], searches[i][0]);
    }
}

static bool is_garbage(const char *text)
{
    g_autoptr(GBytes) output = g_bytes_new_static(text, strlen(text));
    return garbage_is_printed(NULL, output);
}

static void test_garbage(void)
{
    static const char *const garbage[] = {"sum=-16842982\n",
                                          "-134744080ms",
                                          "4278124286",
                                          "4261281276",
                                          "-72340172838076674",
                                          "18374403900871474942",
                                          "-1.69474e+38",
                                          "2.1e+37",
                                          "-5.3e+303",
                                          "0xfefefefe",
                                          "fefe",
                                          "(nan)",
                                          "-inf",
                                          "a\xfe\xfe"};
    static const char *const sound[] = {"",
                                        "-16 427 e+3",
                                        "123456789",
                                        "4294967295",
                                        "18446744073709551615",
                                        "info: nanoseconds",
                                        "0.4278124286",
                                        "-1.5e+03",
                                        "1e-38",
                                        "coffee",
                                        "2024-01-31"};
    for (size_t i = 0; i < G_N_ELEMENTS(garbage); i++)
        if (!is_garbage(garbage[i]))
            g_error("`%s` is taken for sound", garbage[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(sound); i++)
        if (is_garbage(sound[i]))
            g_error("`%s` is taken for garbage", sound[i]);
}

void add_special_tests(void)
{
    g_test_add_func("/special/garbage", test_garbage);
#define X(name, reason) g_test_add_data_func("/special/" #name, #name, test_rule);
    SPECIAL_RULES(X)
#undef X
}

#include "checker/course/harness.h"

static const char helpers[] =
    "// Ends the program if a runtime call fails.\n"
    "#define CHECK(call) harness_check(call, __LINE__)\n"
    "static void harness_check(cudaError_t status, int line)\n"
    "{\n"
    "    if (status != cudaSuccess) {\n"
    "        fprintf(stderr, \"%s:%d: %s\\n\", __FILE__, line, cudaGetErrorString(status));\n"
    "        exit(1);\n"
    "    }\n"
    "}\n"
    "\n"
    "static void harness_need(bool condition, const char *name, const char *complaint)\n"
    "{\n"
    "    if (!condition) {\n"
    "        fprintf(stderr, \"%s: %s\\n\", name, complaint);\n"
    "        exit(1);\n"
    "    }\n"
    "}\n"
    "\n"
    "// cufix gives " HARNESS_BINARY
    ". Arrays then come and go as they lie in memory, and this is where the\n"
    "// answer goes. What you print is kept apart from it, so print whatever helps you.\n"
    "static FILE *&harness_answer(void)\n"
    "{\n"
    "    static FILE *file;\n"
    "    return file;\n"
    "}\n"
    "\n"
    "__attribute__((constructor(101))) static void harness_start(int count, char **arguments)\n"
    "{\n"
    "    if (count < 2 || strcmp(arguments[1], \"" HARNESS_BINARY "\") != 0) {\n"
    "        int status = scanf(\"\\xef\\xbb\\xbf\"); // Some editors start a file with these "
    "bytes.\n"
    "        harness_need(status != EOF || !ferror(stdin), \"input\", \"it cannot be read\");\n"
    "        return;\n"
    "    }\n"
    "    harness_answer() = fdopen(dup(STDOUT_FILENO), \"ab\");\n"
    "    dup2(STDERR_FILENO, STDOUT_FILENO);\n"
    "    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);\n"
    "}\n"
    "\n"
    "__attribute__((destructor(101))) static void harness_finish(void)\n"
    "{\n"
    "    if (harness_answer()) {\n"
    "        fflush(stdout);\n"
    "        dup2(fileno(harness_answer()), STDOUT_FILENO);\n"
    "        fclose(harness_answer());\n"
    "    }\n"
    "}\n"
    "\n"
    "// `Plain` is the type through which a `T` becomes a number.\n"
    "template <class T, class Plain = T>\n"
    "static void harness_read(const char *name, T *values, size_t count, double least, double "
    "most)\n"
    "{\n"
    "    if (harness_answer())\n"
    "        harness_need(fread(values, sizeof(T), count, stdin) == count, name, \"the input ends "
    "early\");\n"
    "    for (size_t i = 0; i < count && !harness_answer(); i++) {\n"
    "        long double value = 0;\n"
    "        harness_need(scanf(\"%Lf\", &value) == 1, name, \"the input lacks a number\");\n"
    "        harness_need((double)value >= least && (double)value <= most, name, \"a number is out "
    "of range\");\n"
    "        values[i] = (T)(Plain)value;\n"
    "    }\n"
    "}\n"
    "\n"
    "template <class T, class Plain = T, size_t RANK>\n"
    "static void harness_write(const T *values, const long long (&shape)[RANK], int digits)\n"
    "{\n"
    "    size_t count = 1;\n"
    "    for (size_t axis = 0; axis < RANK; axis++)\n"
    "        count *= shape[axis];\n"
    "    if (harness_answer()) {\n"
    "        fwrite(shape, sizeof shape, 1, harness_answer());\n"
    "        fwrite(values, sizeof(T), count, harness_answer());\n"
    "        fflush(harness_answer());\n"
    "    }\n"
    "    for (size_t i = 0; i < count && !harness_answer(); i++)\n"
    "        printf(\"%.*Lg%c\", digits, (long double)(Plain)values[i], (i + 1) % shape[RANK - 1] "
    "? ' ' : '\\n');\n"
    "}\n"
    "\n";

char *harness_name(const char *id)
{
    return g_strconcat(id, "-main.cu", NULL);
}

static void write_prototype(GString *code, const Signature *signature)
{
    bool has_half = false;
    for (const Parameter *parameter = signature->parameters; parameter->name; parameter++)
        has_half |= parameter->type == ELEMENT_HALF;
    g_string_append_printf(code, "%s#include <stdint.h>\n\nvoid %s(",
                           has_half ? "#include <cuda_fp16.h>\n" : "", signature->name);
    for (const Parameter *parameter = signature->parameters; parameter->name; parameter++)
        if (parameter->is_passed)
            g_string_append_printf(
                code, "%s%s%s %s%s", parameter > signature->parameters ? ", " : "",
                parameter->rank && !parameter->is_output ? "const " : "", parameter->type_name,
                parameter->rank ? "*" : "", parameter->name);
    g_string_append_c(code, ')');
}

// The host's copy of `d_in` is `h_in`.
static char *name_on_host(const Signature *signature, const Parameter *parameter)
{
    if (parameter->is_on_host)
        return g_strdup(parameter->name);
    const char *stem =
        parameter->name + (g_str_has_prefix(parameter->name, "d_") ? strlen("d_") : 0);
    char *name = g_strconcat("h_", stem, NULL);
    if (!signature_find(signature, name) &&
        (stem == parameter->name || !signature_find(signature, stem)))
        return name;
    g_free(name);
    return g_strconcat("harness_host_", parameter->name, NULL);
}

static bool is_one_word(const char *formula)
{
    return !formula[strspn(formula, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

static char *write_length(const Parameter *parameter)
{
    GString *length = g_string_new(NULL);
    for (unsigned axis = 0; axis < parameter->rank; axis++)
        g_string_append_printf(length, is_one_word(parameter->shape[axis]) ? "%s%s" : "%s(%s)",
                               axis ? " * " : "", parameter->shape[axis]);
    return g_string_free(length, FALSE);
}

static const char *template_arguments(const Parameter *parameter)
{
    return parameter->type == ELEMENT_HALF ? "<half, float>" : "";
}

static void write_read(GString *code, const Parameter *parameter, const char *place,
                       const char *length)
{
    g_auto(GStrv) ends = g_strsplit(parameter->values, "..", 2);
    g_string_append_printf(code, "    harness_read%s(\"%s\", %s, %s, %s, %s);\n",
                           template_arguments(parameter), parameter->name, place, length,
                           g_strstrip(ends[0]), g_strstrip(ends[ends[1] != NULL]));
}

// A text is read along with its length.
static void write_text(GString *code, const Signature *signature, const Parameter *length)
{
    g_auto(GStrv) ends = g_strsplit(length->values, "..", 2);
    const char *most = g_strstrip(ends[ends[1] != NULL]);
    bool has_numbers = false;
    for (const Parameter *parameter = signature->parameters; parameter->name; parameter++)
        has_numbers |= parameter->rank == 0 && parameter != length;
    if (has_numbers)
        g_string_append(code,
                        "    while (!harness_answer() && getchar() != '\\n' && !feof(stdin))\n"
                        "        continue;\n");
    for (const Parameter *parameter = signature->parameters; parameter->name; parameter++) {
        g_autofree char *host = name_on_host(signature, parameter);
        if (parameter->is_text)
            g_string_append_printf(code,
                                   "    char *%s = (char *)malloc(%s + 1);\n"
                                   "    %s %s = fread(%s, 1, %s + 1, stdin);\n",
                                   host, most, length->type_name, length->name, host, most);
    }
    g_string_append_printf(
        code,
        "    harness_need(%s >= %s && %s <= %s, \"%s\", \"the text is too short or too long\");\n",
        length->name, ends[0], length->name, most, length->name);
}

static void write_scalar(GString *code, const Signature *signature, const Parameter *parameter)
{
    if (parameter->is_text_length) {
        write_text(code, signature, parameter);
        return;
    }
    g_autofree char *place = g_strconcat("&", parameter->name, NULL);
    g_string_append_printf(code, "    %s %s;\n", parameter->type_name, parameter->name);
    write_read(code, parameter, place, "1");
}

// `main` takes each of these steps for all the arrays before the next.
typedef enum { STEP_READ, STEP_ALLOCATE, STEP_UPLOAD, STEP_DOWNLOAD, STEP_WRITE, STEP_FREE } Step;

static void write_answer(GString *code, const Parameter *parameter, const char *host)
{
    static const int real_digits[] = {
        [ELEMENT_HALF] = 4, [ELEMENT_FLOAT] = 7, [ELEMENT_DOUBLE] = 16};
    enum { WHOLE_DIGITS = 20 };
    g_string_append_printf(code, "    harness_write%s(%s, {", template_arguments(parameter), host);
    for (unsigned axis = 0; axis < parameter->rank; axis++)
        g_string_append_printf(
            code, is_one_word(parameter->shape[axis]) ? "%s(long long)%s" : "%s(long long)(%s)",
            axis ? ", " : "", parameter->shape[axis]);
    g_string_append_printf(code, "}, %d);\n",
                           element_is_real(parameter->type) ? real_digits[parameter->type]
                                                            : WHOLE_DIGITS);
}

static void write_step(GString *code, const Signature *signature, const Parameter *parameter,
                       Step step)
{
    g_autofree char *host = name_on_host(signature, parameter);
    g_autofree char *length = write_length(parameter);
    g_autofree char *size = g_strdup_printf("%s * sizeof(%s)", length, parameter->type_name);
    const char *type = parameter->type_name;
    const char *device = parameter->is_on_host ? NULL : parameter->name;
    if (step == STEP_READ && !parameter->is_text) {
        g_string_append_printf(code, "    %s *%s = (%s *)calloc(%s, sizeof(%s));\n", type, host,
                               type, length, type);
        if (parameter->is_input)
            write_read(code, parameter, host, length);
    }
    if (step == STEP_ALLOCATE && device)
        g_string_append_printf(code, "    %s *%s;\n    CHECK(cudaMalloc(&%s, %s));\n", type, device,
                               device, size);
    if (step == STEP_UPLOAD && device && parameter->is_input)
        g_string_append_printf(code, "    CHECK(cudaMemcpy(%s, %s, %s, cudaMemcpyHostToDevice));\n",
                               device, host, size);
    if (step == STEP_DOWNLOAD && device && parameter->is_output)
        g_string_append_printf(code, "    CHECK(cudaMemcpy(%s, %s, %s, cudaMemcpyDeviceToHost));\n",
                               host, device, size);
    if (step == STEP_WRITE && parameter->is_output)
        write_answer(code, parameter, host);
    if (step == STEP_FREE && device)
        g_string_append_printf(code, "    CHECK(cudaFree(%s));\n", device);
    if (step == STEP_FREE)
        g_string_append_printf(code, "    free(%s);\n", host);
}

static void write_steps(GString *code, const Signature *signature, Step first, Step last)
{
    size_t start = code->len;
    for (Step step = first; step <= last; step++)
        for (const Parameter *parameter = signature->parameters; parameter->name; parameter++)
            if (parameter->rank > 0)
                write_step(code, signature, parameter, step);
    if (code->len > start)
        g_string_append_c(code, '\n');
}

static void write_call(GString *code, const Signature *signature)
{
    g_string_append_printf(code, "    %s(", signature->name);
    for (const Parameter *parameter = signature->parameters; parameter->name; parameter++)
        if (parameter->is_passed)
            g_string_append_printf(code, "%s%s", parameter > signature->parameters ? ", " : "",
                                   parameter->name);
    g_string_append(code,
                    ");\n    CHECK(cudaGetLastError());\n    CHECK(cudaDeviceSynchronize());\n\n");
}

GBytes *harness_write(const Signature *signature, const char *build)
{
    GString *code = g_string_new(NULL);
    g_autofree char *order = signature_describe_input(signature);
    g_string_append_printf(
        code,
        "// Calls `%s`, and prints its results. cufix writes this file, and grading uses its own "
        "copy.\n"
        "// To build and run the lab by hand:\n"
        "//     nvcc %s -o lab && ./lab < input.txt\n"
        "// The input is %s.\n"
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n",
        signature->name, build, order);
    write_prototype(code, signature);
    g_string_append_printf(code, "; // This is yours to write.\n\n%sint main(void)\n{\n", helpers);
    for (const Parameter *parameter = signature->parameters; parameter->name; parameter++)
        if (parameter->rank == 0)
            write_scalar(code, signature, parameter);
    write_steps(code, signature, STEP_READ, STEP_READ);
    write_steps(code, signature, STEP_ALLOCATE, STEP_UPLOAD);
    write_call(code, signature);
    write_steps(code, signature, STEP_DOWNLOAD, STEP_WRITE);
    write_steps(code, signature, STEP_FREE, STEP_FREE);
    g_string_append(code, "    return 0;\n}\n");
    return g_string_free_to_bytes(code);
}

GBytes *harness_write_stub(const Signature *signature, const GPtrArray *outputs)
{
    GString *code = g_string_new(NULL);
    write_prototype(code, signature);
    g_string_append(code, "\n{\n");
    for (unsigned i = 0; i < outputs->len; i++) {
        const NamedArray *array = outputs->pdata[i];
        size_t size = 0;
        const uint8_t *bytes = g_bytes_get_data(array->bytes, &size);
        g_string_append_printf(code, "    cudaMemcpy(%s, \"", array->name);
        for (size_t at = 0; at < size; at++)
            g_string_append_printf(code, "\\%o", bytes[at]);
        g_string_append_printf(code, "\", %zu, cudaMemcpyDefault);\n", size);
    }
    g_string_append(code, "}\n");
    return g_string_free_to_bytes(code);
}

// Modules, functions and scopes, by recursive descent. ptxas has already accepted the text, so an
// error here means that the parser lacks something.
#include "checker/simulator/ptx/parser.h"

enum { MAX_NESTING = 100 };

bool parser_expected(Parser *parser, const char *wanted)
{
    if (*parser->error)
        return false;
    return fail(parser->error, "line %d of its PTX, which has `%s` where %s should be",
                parser->lexer.line, parser->lexer.text->str, wanted);
}

bool parser_expect(Parser *parser, int mark)
{
    return lexer_accept(&parser->lexer, mark) ||
           parser_expected(parser, (char[]){'`', (char)mark, '`', '\0'});
}

bool parser_integer(Parser *parser, uint64_t *value)
{
    PtxOperand number = {0};
    bool is_read = lexer_accept_number(&parser->lexer, &number);
    *value = number.value;
    return is_read || parser_expected(parser, "a number");
}

static void open_scope(Parser *parser, Scope *scope)
{
    *scope =
        (Scope){parser->scope, g_hash_table_new(g_str_hash, g_str_equal),
                g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free), g_ptr_array_new()};
    parser->scope = scope;
}

static void close_scope(Parser *parser)
{
    Scope *scope = parser->scope;
    for (unsigned i = 0; i < scope->unresolved->len; i++) {
        PtxOperand *operand = scope->unresolved->pdata[i];
        operand->symbol = g_hash_table_lookup(scope->symbols, operand->name);
        if (operand->symbol)
            operand->kind = OPERAND_SYMBOL;
        else if (scope->outer)
            g_ptr_array_add(scope->outer->unresolved, operand);
    }
    g_hash_table_unref(scope->symbols);
    g_hash_table_unref(scope->ranges);
    g_ptr_array_unref(scope->unresolved);
    parser->scope = scope->outer;
}

void parser_declare(Parser *parser, Scope *scope, PtxSymbol *symbol)
{
    bool is_local = symbol->space == SPACE_REGISTER || symbol->space == SPACE_PARAMETER ||
                    symbol->space == SPACE_LOCAL;
    GPtrArray *list = symbol->space == SPACE_FUNCTION ? parser->module->functions
                      : is_local && parser->function  ? parser->function->locals
                                                      : parser->module->variables;
    if (symbol->space != SPACE_LABEL) {
        symbol->index = list->len;
        g_ptr_array_add(list, symbol);
    }
    g_hash_table_insert(scope->symbols, (char *)symbol->name, symbol);
}

PtxSymbol *parser_lookup(Parser *parser, const char *name)
{
    size_t length = strlen(name);
    while (length > 0 && g_ascii_isdigit(name[length - 1]))
        length--;
    char stem[32];
    g_strlcpy(stem, name, MIN(length + 1, sizeof stem));
    for (Scope *scope = parser->scope; scope; scope = scope->outer) {
        PtxSymbol *symbol = g_hash_table_lookup(scope->symbols, name);
        const PtxSymbol *range =
            symbol || !name[length] ? NULL : g_hash_table_lookup(scope->ranges, stem);
        if (range) {
            symbol = g_memdup2(range, sizeof *range);
            symbol->name = g_intern_string(name);
            parser_declare(parser, scope, symbol);
        }
        if (symbol)
            return symbol;
    }
    return NULL;
}

static bool parse_variables(Parser *parser, bool is_extern)
{
    PtxSymbol pattern = {.is_extern = is_extern};
    if (!parse_attributes(parser, &pattern))
        return false;
    do {
        if (!parse_declarator(parser, &pattern))
            return false;
    } while (lexer_accept(&parser->lexer, ','));
    return parser_expect(parser, ';');
}

static int number_file(const Parser *parser, uint64_t number)
{
    return (int)(parser->unit * FILES_PER_UNIT + number % FILES_PER_UNIT);
}

// The key tells apart the places that a chain of `inlined_at` passes through.
static bool parse_place(Parser *parser, PtxLocation *place, void **key)
{
    uint64_t file = 0;
    uint64_t line = 0;
    uint64_t column = 0;
    if (!parser_integer(parser, &file) || !parser_integer(parser, &line) ||
        !parser_integer(parser, &column))
        return false;
    *place = (PtxLocation){number_file(parser, file), (int)line};
    *key = GSIZE_TO_POINTER(file << 48 ^ line << 20 ^ column);
    return true;
}

// Only a place's first mention has the whole chain of its callers.
static bool parse_location(Parser *parser)
{
    Lexer *lexer = &parser->lexer;
    void *key = NULL;
    if (!parse_place(parser, &parser->at, &key))
        return false;
    parser->outermost = parser->at;
    if (!lexer_accept(lexer, ',')) {
        g_hash_table_remove(parser->inlined, key);
        return true;
    }
    lexer_skip_past(lexer, ',');
    void *caller = NULL;
    if (!lexer_accept_word(lexer, "inlined_at"))
        return parser_expected(parser, "inlined_at");
    if (!parse_place(parser, &parser->outermost, &caller))
        return false;
    const PtxLocation *known = g_hash_table_lookup(parser->inlined, caller);
    if (known)
        parser->outermost = *known;
    g_hash_table_insert(parser->inlined, key, g_memdup2(&parser->outermost, sizeof *known));
    return true;
}

typedef struct {
    PtxFunction *function;
    uint32_t index;
} Label;

static bool parse_statement(Parser *parser)
{
    Lexer *lexer = &parser->lexer;
    if (lexer_accept(lexer, ';'))
        return true;
    if (lexer_accept_word(lexer, ".loc"))
        return parse_location(parser);
    if (lexer_accept_word(lexer, ".pragma") || lexer_accept_word(lexer, ".callprototype") ||
        lexer_accept_word(lexer, ".calltargets") || lexer_accept_word(lexer, ".branchtargets")) {
        lexer_skip_past(lexer, ';');
        return true;
    }
    if (lexer_at_directive(lexer))
        return parse_variables(parser, false);

    g_autofree PtxOperand *guard = lexer_accept(lexer, '@') ? g_new0(PtxOperand, 1) : NULL;
    if ((guard && !parse_operand(parser, guard)) || lexer->token != TOKEN_WORD)
        return parser_expected(parser, "an instruction");
    const char *word = g_intern_string(lexer->text->str);
    lexer_advance(lexer);
    if (lexer_accept(lexer, ':')) {
        PtxSymbol label = {
            .name = word, .space = SPACE_LABEL, .index = parser->function->body->len};
        parser_declare(parser, parser->scope, g_memdup2(&label, sizeof label));
        g_hash_table_insert(parser->labels, (char *)word,
                            g_memdup2(&(Label){parser->function, label.index}, sizeof(Label)));
    } else {
        parse_instruction(parser, word, g_steal_pointer(&guard));
    }
    return true;
}

// Reads on from an opening brace.
static bool parse_block(Parser *parser, int depth)
{
    Scope scope;
    open_scope(parser, &scope);
    bool is_read = depth < MAX_NESTING || parser_expected(parser, "less nesting");
    while (is_read && !lexer_accept(&parser->lexer, '}'))
        is_read = lexer_accept(&parser->lexer, '{') ? parse_block(parser, depth + 1)
                                                    : parse_statement(parser);
    close_scope(parser);
    return is_read;
}

static bool parse_parameters(Parser *parser, GPtrArray *list)
{
    if (!lexer_accept(&parser->lexer, '('))
        return true;
    while (!lexer_accept(&parser->lexer, ')')) {
        PtxSymbol pattern = {0};
        PtxSymbol *symbol =
            parse_attributes(parser, &pattern) ? parse_declarator(parser, &pattern) : NULL;
        if (!symbol)
            return false;
        if (!g_ptr_array_find(parser->function->locals, symbol, NULL))
            return parser_expected(parser, "the end of a parameter");
        g_ptr_array_add(list, symbol);
        lexer_accept(&parser->lexer, ',');
    }
    return true;
}

// Reads .maxntid and its like.
static void parse_tuning(Parser *parser)
{
    Lexer *lexer = &parser->lexer;
    while (lexer_at_directive(lexer)) {
        PtxFunction *function = parser->function;
        g_autofree char *name = g_strdup(lexer->text->str);
        lexer_advance(lexer);
        uint32_t sizes[] = {1, 1, 1};
        PtxOperand number;
        for (unsigned i = 0; lexer_accept_number(lexer, &number); lexer_accept(lexer, ','), i++)
            sizes[i % G_N_ELEMENTS(sizes)] = (uint32_t)number.value;
        if (g_str_equal(name, ".maxntid"))
            function->max_threads = sizes[0] * sizes[1] * sizes[2];
        if (g_str_equal(name, ".reqnctapercluster"))
            memcpy(function->cluster, sizes, sizeof sizes);
        if (g_str_equal(name, ".maxclusterrank"))
            function->max_cluster_blocks = sizes[0];
        function->needs_cluster |= g_str_equal(name, ".explicitcluster");
    }
}

static bool parse_signature(Parser *parser, PtxFunction *function)
{
    Scope *outer = parser->scope->outer;
    if (!parse_parameters(parser, function->results))
        return false;
    if (parser->lexer.token != TOKEN_WORD)
        return parser_expected(parser, "a function's name");
    function->symbol = g_hash_table_lookup(outer->symbols, parser->lexer.text->str);
    if (function->symbol && function->symbol->space != SPACE_FUNCTION)
        return parser_expected(parser, "a name that no variable has");
    if (!function->symbol)
        function->symbol = linkage_find(parser, parser->lexer.text->str, SPACE_FUNCTION);
    if (!function->symbol) {
        function->symbol = g_new0(PtxSymbol, 1);
        function->symbol->name = g_intern_string(parser->lexer.text->str);
        function->symbol->space = SPACE_FUNCTION;
        parser_declare(parser, outer, function->symbol);
        linkage_publish(parser, function->symbol);
    }
    g_hash_table_insert(outer->symbols, (char *)function->symbol->name, function->symbol);
    lexer_advance(&parser->lexer);
    return parse_parameters(parser, function->parameters);
}

static bool parse_function(Parser *parser, bool is_kernel)
{
    PtxFunction *function = g_new(PtxFunction, 1);
    *function = (PtxFunction){.unit = parser->unit,
                              .is_kernel = is_kernel,
                              .results = g_ptr_array_new(),
                              .parameters = g_ptr_array_new(),
                              .locals = g_ptr_array_new(),
                              .body = g_array_new(FALSE, FALSE, sizeof(PtxInstruction))};
    Scope scope;
    open_scope(parser, &scope);
    parser->function = function;
    parser->at = parser->outermost = (PtxLocation){number_file(parser, 0), 0};
    bool is_read = parse_signature(parser, function);
    if (is_read) {
        parse_tuning(parser);
        function->is_defined = lexer_accept(&parser->lexer, '{');
        linkage_offer_function(parser, function);
        is_read = function->is_defined ? parse_block(parser, 0) : parser_expect(parser, ';');
    }
    parser->function = NULL;
    close_scope(parser);
    return is_read;
}

static bool parse_file(Parser *parser)
{
    uint64_t number = 0;
    if (!parser_integer(parser, &number))
        return false;
    if (parser->lexer.token != TOKEN_STRING)
        return parser_expected(parser, "a file's name");
    g_hash_table_insert(parser->module->files, GINT_TO_POINTER(number_file(parser, number)),
                        g_strcompress(parser->lexer.text->str));
    lexer_skip_line(&parser->lexer);
    return true;
}

// A parameter is named after its function.
static void note_parameter(const Parser *parser, const char *name)
{
    const char *suffix = g_strrstr(name, "_param_");
    g_autofree char *owner = suffix ? g_strndup(name, (size_t)(suffix - name)) : NULL;
    const PtxSymbol *symbol =
        owner ? g_hash_table_lookup(parser->module->units->pdata[parser->unit], owner) : NULL;
    PtxFunction *function = symbol ? symbol->function : NULL;
    uint64_t number = suffix ? g_ascii_strtoull(suffix + strlen("_param_"), NULL, 10) : 0;
    if (!function || number >= function->parameters->len)
        return;
    if (!function->debug_parameters)
        function->debug_parameters = g_ptr_array_new();
    g_ptr_array_add(function->debug_parameters, function->parameters->pdata[number]);
}

// Debug information is read from the cubin, but for the labels at which its scopes start and end.
static bool parse_section(Parser *parser)
{
    static const char address[] = ".b64 ";
    Lexer *lexer = &parser->lexer;
    const char *end = strchrnul(lexer->next, '}');
    for (const char *at = g_str_equal(lexer->text->str, ".debug_info") ? lexer->next : end;
         (at = memmem(at, (size_t)(end - at), address, strlen(address)));) {
        at += strlen(address);
        g_autofree char *name = g_strndup(at, strcspn(at, " \t\r\n}"));
        const Label *label = g_hash_table_lookup(parser->labels, name);
        if (label && !label->function->debug_marks)
            label->function->debug_marks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        if (label)
            g_array_append_val(label->function->debug_marks, label->index);
        else
            note_parameter(parser, name);
    }
    lexer->next = end;
    lexer_skip_past(lexer, '}');
    return true;
}

static bool parse_top_level(Parser *parser)
{
    Lexer *lexer = &parser->lexer;
    if (g_str_equal(lexer->text->str, ".target")) {
        const char *name = lexer->next + strspn(lexer->next, " \t");
        uint64_t target = g_str_has_prefix(name, "sm_") ? g_ascii_strtoull(name + 3, NULL, 10) : 0;
        parser->module->target = MAX(parser->module->target, (int)MIN(target, INT_MAX));
    }
    if (g_strv_contains((const char *[]){".version", ".target", ".address_size", ".pragma", NULL},
                        lexer->text->str)) {
        lexer_skip_line(lexer);
        return true;
    }
    if (lexer_accept_word(lexer, ".section"))
        return parse_section(parser);
    if (lexer_accept_word(lexer, ".file"))
        return parse_file(parser);
    bool is_extern = lexer_accept_word(lexer, ".extern");
    parser->linkage = is_extern                              ? LINKAGE_EXTERN
                      : lexer_accept_word(lexer, ".visible") ? LINKAGE_VISIBLE
                      : lexer_accept_word(lexer, ".weak") || lexer_accept_word(lexer, ".common")
                          ? LINKAGE_WEAK
                          : LINKAGE_INTERNAL;
    bool is_kernel = lexer_accept_word(lexer, ".entry");
    if (is_kernel || lexer_accept_word(lexer, ".func"))
        return parse_function(parser, is_kernel);
    return parse_variables(parser, is_extern);
}

bool ptx_add_unit(PtxModule *module, const char *text, GError **error)
{
    if (module->units->len >= MAX_UNITS)
        return fail(error, "more than %d translation units in one link", MAX_UNITS);
    GError *problem = NULL;
    Parser parser = {.lexer = {.next = text, .line = 1, .text = g_string_new(NULL)},
                     .module = module,
                     .unit = module->units->len,
                     .mnemonics = g_hash_table_new(g_str_hash, g_str_equal),
                     .labels = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                     .inlined = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                     .error = &problem};
    Scope scope;
    open_scope(&parser, &scope);
    g_ptr_array_add(module->units, g_hash_table_ref(scope.symbols));
    lexer_advance(&parser.lexer);
    while (parser.lexer.token != TOKEN_END && parse_top_level(&parser)) {
    }
    close_scope(&parser);
    g_string_free(parser.lexer.text, TRUE);
    g_hash_table_unref(parser.mnemonics);
    g_hash_table_unref(parser.labels);
    g_hash_table_unref(parser.inlined);
    if (problem)
        g_propagate_error(error, problem);
    return !problem;
}

PtxModule *ptx_parse(const char *text, GError **error)
{
    PtxModule *module = g_new(PtxModule, 1);
    *module = (PtxModule){.variables = g_ptr_array_new(),
                          .functions = g_ptr_array_new(),
                          .symbols = g_hash_table_new(g_str_hash, g_str_equal),
                          .units = g_ptr_array_new(),
                          .files = g_hash_table_new(NULL, NULL)};
    if (ptx_add_unit(module, text, error))
        return module;
    g_free(module);
    return NULL;
}

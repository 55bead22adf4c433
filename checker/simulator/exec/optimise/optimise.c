#include "checker/simulator/exec/optimise/optimise.h"

enum { MAX_ROUNDS = 8 };

// A step is an instruction that does something, so one that only gives a value another name is
// free.
static void weigh_copies(Code *code, const Graph *graph)
{
    EACH_OP (op, code) {
        if (!op_computes(op, OPERATION_mov) || !graph_is_stable(graph, op->targets[0]) ||
            !graph_is_stable(graph, op->sources[0]))
            continue;
        const Op *origin = graph_setter(graph, op->sources[0]);
        if (!origin || origin->instruction != op->instruction)
            op->weight = op->lane_weight = 0;
    }
}

static void run_pass(Code *code, Pass *pass)
{
    g_autoptr(Graph) graph = graph_new(code);
    pass(code, graph);
    code_settle(code);
}

// Makes the most of values that have just left memory.
static void clean_up(Code *code)
{
    run_pass(code, promote_parameters);
    run_pass(code, simplify);
    run_pass(code, remove_dead_ops);
}

static void contract(Code *code)
{
    if (code->decoded->module->simulator->settings.contracts_products)
        run_pass(code, contract_products);
}

static unsigned count_transfers(const Code *code)
{
    unsigned count = 0;
    EACH_OP (op, code)
        count += op->kind == OP_TRANSFER;
    return count;
}

static void improve(Code *code)
{
    run_pass(code, remove_dead_ops);
    run_pass(code, inline_calls);
    clean_up(code);
    // A reference is a variable that holds another's address, which is free to follow it.
    for (int round = 0; round < MAX_ROUNDS && code->decoded->areas->len > 0; round++) {
        unsigned transfers = count_transfers(code);
        run_pass(code, promote_locals);
        if (count_transfers(code) == transfers)
            break;
        clean_up(code);
    }
    run_pass(code, keep_for_inlining);
    contract(code);
    run_pass(code, drop_extensions);
    run_pass(code, simplify);
    run_pass(code, fuse_addresses);
    run_pass(code, simplify);
    run_pass(code, remove_dead_ops);
    run_pass(code, hoist_invariants);
    run_pass(code, fuse_arithmetic);
    run_pass(code, coalesce_moves);
    if (code->decoded->module->ptx->has_matrices)
        run_pass(code, join_bursts);
}

void optimise_code(Code *code)
{
    run_pass(code, weigh_copies);
    if (!code->decoded->module->simulator->settings.skips_optimiser && !code->decoded->is_stepped)
        improve(code);
    else
        contract(code);
    run_pass(code, place_registers);
    link_code(code);
}

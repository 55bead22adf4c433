// One mistake often makes problems of several kinds. A lesson may price each kind, so only a user's
// own program has them folded.
#include "checker/diagnose/words.h"

static bool involves(const Problem *problem, const Launch *launch)
{
    const Launch *parties[] = {problem->actor.launch, problem->other.launch};
    return launch && ((parties[0] && parties[0]->kernel == launch->kernel) ||
                      (parties[1] && parties[1]->kernel == launch->kernel));
}

// Threads that run off the end of a buffer have first run into other work's part of it.
static bool comes_of_overrun(const Problem *race, const Problem *overrun)
{
    return race->kind == PROBLEM_RACE && race->actor.launch != race->other.launch &&
           overrun->kind == PROBLEM_POINTER && overrun->pointer == POINTER_OUTSIDE &&
           overrun->allocation == race->allocation && involves(race, overrun->actor.launch);
}

static bool comes_of_early_free(const Problem *second_free, const Problem *use)
{
    return second_free->kind == PROBLEM_FREE && second_free->pointer == POINTER_FREED &&
           use->kind == PROBLEM_POINTER && use->pointer == POINTER_FREED && use->allocation &&
           use->allocation == second_free->allocation;
}

static bool is_shared_race(const Problem *problem)
{
    return problem->kind == PROBLEM_RACE && problem->allocation && problem->actor.launch &&
           !memory_is(problem->allocation->kind, MEMORY_IS_GLOBAL);
}

static const Actor *find_reader(const Problem *race)
{
    return race->actor.is_write ? &race->other : &race->actor;
}

// One line that reads two shared arrays races in both for want of one barrier.
static bool lacks_same_barrier(const Problem *race, const Problem *earlier)
{
    return is_shared_race(race) && is_shared_race(earlier) &&
           race->allocation != earlier->allocation && !find_reader(race)->is_write &&
           find_reader(race)->device_line == find_reader(earlier)->device_line;
}

bool is_echo(const Diagnosis *diagnosis, unsigned index)
{
    const GPtrArray *problems = diagnosis->trace->problems.all;
    const Problem *problem = problems->pdata[index];
    for (unsigned i = 0; diagnosis->trace->audit && i < problems->len; i++) {
        const Problem *cause = problems->pdata[i];
        if (!cause->is_doubtful && (comes_of_overrun(problem, cause) ||
                                    (i < index && (comes_of_early_free(problem, cause) ||
                                                   lacks_same_barrier(problem, cause)))))
            return true;
    }
    return false;
}

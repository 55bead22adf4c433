#include "checker/simulator/detect/observer.h"

const Observer *const observer_table[OBSERVER_COUNT] = {
#define X(name) &name##_observer,
    OBSERVERS(X)
#undef X
};

void observers_init(Observers *observers, Simulator *simulator, unsigned core)
{
    for (unsigned id = 0; id < OBSERVER_COUNT; id++)
        observers->states[id] =
            observer_table[id]->create ? observer_table[id]->create(simulator, core) : simulator;
}

void observers_begin_launch(Observers *observers, Launch *launch)
{
    observers->active = 0;
    memset(observers->hearing, 0, sizeof observers->hearing);
    observers->hears_branches = observers->needs_one_core = false;
    for (unsigned id = 0; id < OBSERVER_COUNT; id++) {
        const Observer *observer = observer_table[id];
        if (observers->muted >> id & 1 ||
            (observer->begin_launch && !observer->begin_launch(observers->states[id], launch)))
            continue;
        observers->active |= 1U << id;
        void (*functions[EVENT_COUNT])(void);
        memcpy((void *)functions, observer, sizeof functions);
        for (unsigned event = 0; event < EVENT_COUNT; event++)
            observers->hearing[event] |= (ObserverMask)(functions[event] != NULL) << id;
        observers->hears_branches |= observer->branch != NULL;
        observers->needs_one_core |= observer->needs_one_core;
    }
}

void observers_attach(const Observers *observers, const Target *target, ObserverMask *before,
                      ObserverMask *after)
{
    *before = *after = 0;
    EACH_LANE (id, observers->active) {
        const Observer *observer = observer_table[id];
        if (observer->attach && !observer->attach(observers->states[id], target))
            continue;
        *before |= (ObserverMask)(observer->before_access != NULL) << id;
        *after |= (ObserverMask)(observer->after_access != NULL) << id;
    }
}

void observers_fork(const Observers *observers, const Observers *first)
{
    EACH_LANE (id, first->hearing[EVENT_INDEX(fork)])
        observer_table[id]->fork(observers->states[id], first->states[id]);
}

void observers_merge(const Observers *observers, const Observers *other)
{
    NOTIFY(observers, merge, other->states[observer]);
}

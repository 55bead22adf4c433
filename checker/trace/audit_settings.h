// How much of audit.h a run is to record.
#pragma once

typedef enum {
    AUDIT_NOTHING,
    AUDIT_BUFFERS, // And the host's clocks. This costs little, so any run of a program does it.
    // The rest follow the arithmetic of some blocks, in a run that is made only for that.
    AUDIT_NUMBERS,
    AUDIT_LEAD, // It ends as soon as it has found what made a strange result.
} AuditLevel;

typedef struct {
    AuditLevel level;
    double lead; // How far through its buffer the strange result lies, from 0 to 1.
} AuditSettings;

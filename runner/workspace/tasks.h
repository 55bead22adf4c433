// Sets a workspace up for VS Code, with a build task that checks the open exercise.
#pragma once

// No file of the learner's is changed, and one of ours that they delete stays deleted. Only the
// editor is the worse for a failure, so none is reported. The workspace's lock must be held.
void tasks_set_up(const char *folder);

"""Long work: the loop that runs tasks, checkpoints, time limits and child processes."""

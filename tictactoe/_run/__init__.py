"""Running things: checks on arguments, threads, executors, and players that are not trusted."""

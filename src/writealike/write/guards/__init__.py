"""What text is held to, whatever the task and the engine."""

"""Projects: a folder of processes and what they use, as people keep it in git."""

"""Workers that `signoff init` copies into a project."""

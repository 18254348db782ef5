"""Finding instances. `planning` chooses the lists, `merging` reads them, and `matching` checks each instance."""

"""Figures per definition, rolled up from finished instances' histories in batches, so that no command pays for them."""

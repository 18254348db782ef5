"""Figures per definition, rolled up from finished requests' histories in batches, so that no command pays for them."""

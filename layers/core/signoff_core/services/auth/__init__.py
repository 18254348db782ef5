"""Who is calling: credentials, tokens and namespaces."""

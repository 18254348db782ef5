"""SCIM 2.0: an identity provider keeps the directory in step with its own."""

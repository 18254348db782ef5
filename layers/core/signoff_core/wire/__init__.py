"""Request and reply bodies, shared by the handlers, the OpenAPI document and the SDK."""

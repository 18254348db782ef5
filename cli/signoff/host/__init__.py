"""The embedded host: the Lambda handlers of `template.yaml`, run on one machine."""

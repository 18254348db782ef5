"""Change control: a change to a reviewed resource becomes a request in its review process."""

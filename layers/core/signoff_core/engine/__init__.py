"""The pure engine: state, a command, the time and looked-up facts go in; events and effects come out.

A command is a function on a `Run`. It changes state only by emitting events, so state is the fold of its history.
"""

"""One module a command or group, each with a Typer `app`. Heavy imports stay inside the functions.

A name that starts with `_` is a helper.
"""

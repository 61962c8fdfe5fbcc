"""The exception for invalid input."""


class InputError(ValueError):
    """The input is invalid. The message names the cause and the remedy."""

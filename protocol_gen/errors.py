"""The generator's one error. It cannot use cdp_client's, which it must run without."""


class GeneratorError(Exception):
    """Something the user can mend. The message names the cause and the next step."""

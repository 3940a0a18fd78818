class InputError(Exception):
    """Something that a person brought cannot be used. The message is one sentence that names the cause.

    >>> analyse("missing.mp4")
    Traceback (most recent call last):
    emotions.errors.InputError: This cannot be opened: no such file or directory.
    """


class LoginRefused(InputError):
    """A camera refused the user name or the password. Many lock the account after a few more tries."""


class Fault(Exception):
    """Mien or its installation went wrong, and no input is blamed. The message can be shown to anybody."""

    @classmethod
    def of(cls, error: BaseException | None) -> Fault:
        """It names only the kind of error, since an error's own words may quote a path or a password."""
        if isinstance(error, Fault):
            return error
        return cls(f"Mien ran into a fault of its own ({type(error).__name__}); the server's log has more.")

from pydantic import ValidationError


class InvalidPlan(Exception):
    """A plan or patch that is malformed, or that would leave a broken tree or an unknown id."""

    @classmethod
    def explaining(cls, error: ValidationError, *, root: str) -> "InvalidPlan":
        faults = [
            f"{'.'.join(map(str, (root, *fault['loc'])))}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in error.errors()[:5]
        ]
        # An unknown key is quoted back, and may itself be unencodable.
        return cls("; ".join(faults).encode(errors="replace").decode())


class Conflict(Exception):
    """A patch was sound on its base, but what it changes has changed since."""

"""A study's settings, each declared once with its meaning, its limits and its quick value."""

from collections.abc import Mapping
from typing import Any, Self

import pydantic

from distress.errors import DistressError


def setting(
    default: Any, meaning: str, *, quick: Any = None, strict: bool = True, **limits: Any
) -> Any:
    """Declare a field of :class:`Settings`. The `limits` are pydantic's, such as ``ge=1``.

    `strict` is false if no strict result depends on the setting.

    Parameters
    ----------
    default : value
        That of the full protocol.
    meaning : str
        What the pages say of it.
    quick : value, optional
        That of a quick run, if it differs.
    """
    extra = {} if quick is None else {"quick": quick, "strict": strict}
    return pydantic.Field(default, description=meaning, json_schema_extra=extra, **limits)


class Settings(pydantic.BaseModel):
    """A study's settings. The defaults are the full protocol."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def quick_values(cls, *, keep_strict: bool = False) -> dict[str, Any]:
        """The settings that a quick run shrinks, or those of them that no strict result needs."""
        extras = {name: field.json_schema_extra for name, field in cls.model_fields.items()}
        return {
            name: extra["quick"]
            for name, extra in extras.items()
            if isinstance(extra, dict) and extra and not (keep_strict and extra["strict"])
        }

    @classmethod
    def meanings(cls) -> dict[str, str]:
        """What each setting means, with its full value and any quick one."""
        quick = {name: f"; if quick, {value!r}" for name, value in cls.quick_values().items()}
        return {
            name: f"{(cls.model_fields[name].description or name).rstrip('.')} "
            f"({default!r}{quick.get(name, '')})"
            for name, default in cls()
        }

    @classmethod
    def parse(cls, values: Mapping[str, Any], *, quick: bool = False) -> Self:
        """Check a reader's settings, which win over `quick`. A mistake is named in one line."""
        try:
            return cls(**{**(cls.quick_values() if quick else {}), **values})
        except pydantic.ValidationError as error:
            mistake = error.errors()[0]
            name = mistake["loc"][0] if mistake["loc"] else "the settings"
            if mistake["type"] == "extra_forbidden":
                known = ", ".join(cls.model_fields)
                raise DistressError(f"Unknown parameter {name!r}. Choose from: {known}.") from None
            value = f" ({mistake['input']!r})" if mistake["loc"] else ""
            reason = mistake["msg"].removeprefix("Value error, ").rstrip(".")
            raise DistressError(f"Bad value for {name}{value}: {reason}.") from None

    def changed(self) -> dict[str, Any]:
        """The settings that differ from the full protocol."""
        defaults = type(self)()
        return {name: value for name, value in self if value != getattr(defaults, name)}

    @property
    def is_quick(self) -> bool:
        """Whether any setting has been shrunk to its quick value."""
        return any(self.quick_values().get(name) == value for name, value in self.changed().items())

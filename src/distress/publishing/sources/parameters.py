"""From the options of a command to the parameters of each page."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pydantic import Field, StrictInt

from distress.execution.parallel import process_count
from distress.studies.chapter import declared_parameters
from distress.studies.settings import Settings

from .book import Book

if TYPE_CHECKING:
    from distress.studies.runner import Plan


@dataclass(frozen=True)
class Request:
    """What the reader asked for.

    Attributes
    ----------
    values : mapping
        Parameters by name. Any that is left out keeps the value in the page's parameters cell.
    quick : bool
        Shrink the protocols. A value in `values` wins over its quick one.
    options : tuple of str
        The same as words of a command, without the seed, for a page to print.
    folders_hidden : bool
        Whether `options` name a file without the folder that was given.
    """

    values: Mapping[str, Any] = field(default_factory=dict)
    quick: bool = False
    options: tuple[str, ...] = ()
    folders_hidden: bool = False


class Shared(Settings):
    """The parameters that every chapter has besides its study's settings."""

    seed: StrictInt = Field(0, ge=0)
    dataset: str | list[str] | None = None
    reading: dict[str, Any] | None = None
    own_models: str | list[str] | None = None
    quick: bool = False
    offline: bool = False
    jobs: StrictInt = -1

    @property
    def processes(self) -> int:
        """`jobs` as a count."""
        return process_count(self.jobs)


@dataclass(frozen=True)
class Chapter:
    """A chapter with its parameters checked and its data found."""

    shared: Shared
    plan: "Plan"
    injected: dict[str, Any]


def prepare(book: Book, name: str, request: Request) -> Chapter:
    """Check a chapter's parameters and find its data, without running anything."""
    from distress.studies import runner  # slow to import, and a rebuild does without it

    book.check_chapter(name)
    file = book.source(name)
    asked = {**request.values, **({"quick": True} if request.quick else {})}
    values = declared_parameters(file) | asked
    shared = Shared.parse({key: values[key] for key in Shared.model_fields if key in values})
    process_count(shared.jobs)  # refuses a bad number before anything is said or done
    checked = asked | shared.model_dump(mode="json", include=set(asked))
    plan = runner.plan(name, file=file, **checked)
    checked |= plan.settings.model_dump(mode="json", include=set(asked))
    return Chapter(shared, plan, {"seed": shared.seed, **checked})


def page_parameters(book: Book, name: str, offered: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the offered parameters that a page declares."""
    declared = declared_parameters(book.source(name))
    return {key: value for key, value in offered.items() if key in declared}

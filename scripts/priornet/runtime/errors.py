"""Errors that the user can put right, and the wording they share."""

import re
from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """An input or setting cannot be used. The message names the cause and the remedy."""


def examples(names: Iterable[object], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    listed = [repr(str(name)) for name in names]
    rest = f" and {len(listed) - most} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def suggest(word: str, valid: Iterable[str]) -> str:
    """A sentence that points from a misspelled name to the valid ones."""
    choices = sorted(valid)
    nearest = get_close_matches(word.lower(), choices, n=1, cutoff=0.5)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(choices)}."


def refuse(problems: list[str]) -> None:
    """Raise one error that lists every problem, if there are any."""
    if len(problems) == 1:
        raise InputError(problems[0])
    if problems:
        raise InputError(f"{len(problems)} problems:\n" + "\n".join(f"- {text}" for text in problems))


def without_password(text: str) -> str:
    """Addresses end up in logs and reports, which get shared."""
    return re.sub(r"(?<=://)[^/\s]*@", "", text)

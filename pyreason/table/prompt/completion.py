"""Completing the name or the phrase that is being typed."""

import re
from collections.abc import Callable, Iterable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from pyreason.views.terminal import printable

_WORD_START = re.compile(r"(?<![^\s,;:])[^\s,;:]")
_LONGEST = 60


class PhraseCompleter(Completer):
    """A phrase may have spaces, so the longest ending of the line that begins one is completed."""

    def __init__(self, phrases: Callable[[], Iterable[str]], openings: Iterable[str] = ()) -> None:
        self._phrases, self._openings = phrases, list(openings)

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        text, phrases = document.text_before_cursor, list(self._phrases())
        starts = [match.start() for match in _WORD_START.finditer(text, max(0, len(text) - _LONGEST))]
        if not text[-1:].strip(" ,;:"):
            starts.append(len(text))
        for start in starts if "#" not in text else ():
            typed = text[start:].casefold()
            offered = dict.fromkeys([*phrases, *self._openings] if not text[:start].strip() else phrases)
            if fitting := [phrase for phrase in offered if phrase.casefold().startswith(typed)]:
                yield from (Completion(phrase, start - len(text), printable(phrase)) for phrase in fitting)
                return

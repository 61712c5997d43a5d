"""Prose, captions and labels are written about coins. This rewords them for any other series."""

import re
from dataclasses import dataclass

_WORD = re.compile(r"(?<![\w.\\])(?:([Aa]) )?([Cc])oin(s'|s|'s)?(?![\w'])")


@dataclass(frozen=True)
class Noun:
    one: str = "coin"
    many: str = "coins"

    @classmethod
    def of(cls, words: list[str]) -> "Noun":
        """From a singular, and a plural if that is not regular."""
        one = words[0]
        if one.endswith("series"):
            return cls(one, words[-1])
        stem = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"([sxz]|[cs]h)$", r"\1e", one))
        return cls(one, words[1] if len(words) > 1 else f"{stem}s")

    def reword(self, text: str, has_names: bool = False) -> str:
        """In a text that `has_names`, a capitalised Coin may be part of one, and stays."""

        def word(match: re.Match[str]) -> str:
            article, initial, ending = match.groups("")
            if has_names and initial == "C":
                return match[0]
            new = self.many if ending.startswith("s") else self.one
            if "'" in ending:
                new += "'" if new.endswith("s") else "'s"
            new = new[0].upper() + new[1:] if initial == "C" else new
            return f"{article}{'n' * (new[0] in 'aeio')} {new}" if article else new

        return _WORD.sub(word, text)

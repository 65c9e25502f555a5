"""Finds each corpus file, by download or in a given folder, and verifies it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pooch

from tonedown_models.corpora.post import CorpusError

SOURCES = json.loads(Path(__file__).with_name("sources.json").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class CorpusFiles:
    """One corpus's files. With a `data` folder, nothing is downloaded."""

    name: str
    data: Path | None

    def path(self, file: str) -> Path:
        if self.data is not None:
            path = self.data / self.name / file
            if not path.is_file():
                raise CorpusError(f"{path} is missing.")
            return path
        source = SOURCES[self.name][file]
        # A rebuilt file's checksum is not the original's; the commit in the address pins that.
        checksum = None if source.get("rebuilt") else source["sha256"]
        cache = pooch.os_cache("tonedown") / self.name
        try:
            return Path(pooch.retrieve(source["url"], checksum, file, cache))
        except (OSError, ValueError) as error:
            raise CorpusError(f"Could not fetch {self.name}/{file}: {error}") from error

    def rows(self, file: str, **options: Any) -> list[dict[Any, Any]]:
        separator = "\t" if file.endswith(".tsv") else ","
        table = pd.read_csv(self.path(file), sep=separator, keep_default_na=False, **options)
        return list(table.to_dict("records"))

    def lines(self, file: str) -> list[str]:
        return self.path(file).read_text(encoding="utf-8").removesuffix("\n").split("\n")

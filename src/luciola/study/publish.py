"""Copies the main job's tables, figures and headline to where they are committed."""

import re
from pathlib import Path

from luciola.ledger import Ledger
from luciola.storage import write

README = Path("README.md")
_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end generated -->)", re.DOTALL)


def with_blocks(readme: str, blocks: dict[str, str]) -> str:
    """The README's text with each generated block filled in."""
    return _BLOCK.sub(lambda match: match[1] + blocks.get(match[2], "") + match[3], readme)


def publish(folder: Path) -> None:
    for path, content in _publication(folder).items():
        if is_checkout():
            write(path, content)
        else:
            Ledger(Path()).write(path.as_posix(), content)


def is_checkout() -> bool:
    """In a checkout, the committed tables and figures are Luciola's by their names."""
    return Path("data/reported.csv").exists()


def is_published(folder: Path) -> bool:
    wanted = _publication(folder)
    return all(path.is_file() and path.read_bytes() == wanted[path] for path in wanted)


def _publication(folder: Path) -> dict[Path, bytes]:
    generated = [*folder.glob("tables/[!.]*"), *folder.glob("figures/[!.]*")]
    names = [path.relative_to(folder).as_posix() for path in generated]
    files = {Path(n): (folder / n).read_bytes() for n in names if Ledger(folder).owns(n)}
    blocks = {path.stem: path.read_text(encoding="utf-8") for path in folder.glob("readme/*.md")}
    if is_checkout() and README.exists() and blocks:
        files[README] = with_blocks(README.read_bytes().decode(), blocks).encode()
    return files

"""The cells of a text file or a worksheet, before its header is known."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from luciola.datasets.readers.cells import cell_text, is_blank


@dataclass
class Grid:
    """Rows of cells, which need not all be as long. Each is indexed by its line."""

    blocks: list[pd.DataFrame]
    """A block for each length of row. None of their rows is empty."""
    empty_lines: list[int]

    @classmethod
    def of(cls, blocks: list[pd.DataFrame]) -> "Grid":
        """Make a grid of these blocks, with their empty rows set apart."""
        grid = cls([], [])
        for block in blocks:
            empty = block.index
            for _, column in block.items():
                if not empty.empty:
                    empty = empty[is_blank(column.loc[empty])]
            grid.empty_lines += empty.tolist()
            if len(empty) < len(block):
                grid.blocks.append(block.drop(empty) if len(empty) else block)
        return grid

    @property
    def main_block(self) -> pd.DataFrame:
        """The rows of the commonest length."""
        return max(self.blocks, key=lambda block: block.shape)

    @property
    def width(self) -> int:
        return self.main_block.shape[1]

    @property
    def uneven_rows(self) -> int:
        """How many rows are not of the commonest length."""
        return self.rows_below(0) - len(self.main_block)

    def rows_below(self, line: int) -> int:
        return self.lengths_below(line).total()

    def lengths_below(self, line: int) -> Counter[int]:
        """How many of the rows below that line have each number of cells."""
        return +Counter({block.shape[1]: int((block.index > line).sum()) for block in self.blocks})

    def top(self, count: int) -> dict[int, list[str]]:
        """The first rows as text, by line."""
        rows: dict[int, list[object]] = {}
        for block in self.blocks:
            head = block.head(count)
            rows |= dict(zip(head.index, head.to_numpy().tolist(), strict=True))
        return {line: list(map(cell_text, rows[line])) for line in sorted(rows)[:count]}

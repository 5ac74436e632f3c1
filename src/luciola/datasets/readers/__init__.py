"""Reads a user's file.

1. `formats` hands the file to its format's reader. Text and workbooks give a `Grid` of cells, in
   which `header` finds the table. Each format ends as a `Sheet` of named columns.
2. `labelled_table` makes features and labels of the sheet, and `new_rows` reads another sheet in
   the same way. They ask `numbers`, `other_rows`, `totals`, `classes` and `features`, which in
   turn asks `identifiers` and `missing_codes`.
"""

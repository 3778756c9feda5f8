"""From a file or a frame to typed columns. Nothing here knows of forests.

    bytes --delimited.py or workbook.py--> rows --layout.py--> cells --columns.py--> typed columns

`table.open_table` is the way in, and its `Table` keeps a `Record` of what was decided.
`values.py` and `dates.py` read one cell, and `writing.py` is the way out.
"""

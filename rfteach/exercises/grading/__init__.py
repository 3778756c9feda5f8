"""`rfteach grade`: from a folder of notebooks to a gradebook.

`hand_in` reads a file, `answers` picks the code that each answer needs, `kernel` runs it, with
`examiner` inside, and `gradebook` writes the marks. Each notebook's kernel imports this package,
so it loads nothing here.
"""

"""The pages: `report.html` and `history.html`. Each is one file that works offline.

Python writes the whole run's tables into the page, and packs the attempts beside them. The modules
in `script/` work the tables out again for whatever the reader chooses, and draw the figures.
"""

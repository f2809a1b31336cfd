"""Tables as people save them: sheets, cells and dates."""

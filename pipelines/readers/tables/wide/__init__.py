"""Sheets with periods across the top, such as an analyst's model. `book.WideBook` has the steps in order."""

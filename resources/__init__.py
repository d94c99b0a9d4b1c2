"""Icons, fonts, the style sheet, help, templates and word lists."""

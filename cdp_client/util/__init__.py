"""Small helpers that know no browser: text, URLs, files, paging and secrets."""

"""The base of every page: navigation, URL state, language, escaping, and awaiting jobs."""

"""A class on every page: the live panel, the routes that it talks to, and the instructor's controls."""

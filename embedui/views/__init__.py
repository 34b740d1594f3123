"""One folder a page, named as its URL. No page imports another's."""

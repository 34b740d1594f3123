"""The job queue, waiting for it, and the requests that pages and stops make of it."""

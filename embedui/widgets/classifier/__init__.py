"""A classifier's test results, as Tasks and Documents both show them."""

"""Files of every kind, as documents."""

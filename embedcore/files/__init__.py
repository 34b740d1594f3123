"""What every reader shares: opening, unpacking, decoding, and tables."""

from embedcore.files.source import Source, Upload

__all__ = ["Source", "Upload"]

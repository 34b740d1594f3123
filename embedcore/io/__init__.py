"""What every reader shares: opening, unpacking, decoding, sniffing, and tables."""

from embedcore.io.source import Source, Upload

__all__ = ["Source", "Upload"]

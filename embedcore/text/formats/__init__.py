"""The file formats that hold documents, one a module."""

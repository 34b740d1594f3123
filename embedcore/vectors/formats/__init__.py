"""The file formats that hold word vectors, and what their readers and writers share."""

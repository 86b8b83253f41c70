Blob = tuple[bytes, int]

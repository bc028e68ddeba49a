"""File storage: array archives, atomic writes, the cache, downloads and the data set catalog."""

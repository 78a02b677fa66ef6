"""One module for each family of files. Each turns a file's rows into `Contents`."""

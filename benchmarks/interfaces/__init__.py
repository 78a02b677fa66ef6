"""This is a package because each worker would import a plain main module again, and that would be timed."""

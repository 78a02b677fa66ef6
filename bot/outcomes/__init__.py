"""The log of suggestions, what came of them, and what that changes in later lists."""

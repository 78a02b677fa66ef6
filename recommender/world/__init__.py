"""Answers questions from what outside services know of music, together with the server's own listening.

Each source of candidates is a plan: a generator that yields the look-ups that it needs, round by round, and then
returns scored songs. The caller fetches the replies, so this package makes no network call.
"""

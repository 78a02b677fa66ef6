"""Invented listening: each listener has a taste for the morning and one for the evening, and songs they tire of."""

import random
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.demo.music import GENRES, Album, InventedSong

HOURS = (8, 19)


class InventedPlay(NamedTuple):
    song: InventedSong
    ended_at: datetime
    played_ms: int
    skipped: bool


class Listener:
    def __init__(self, rng: random.Random, albums: list[Album], number: int) -> None:
        self._rng = rng
        genres = list(GENRES)
        tastes = genres[number % len(genres)], genres[(number + 1 + number // len(genres)) % len(genres)]
        self._shelves = [rng.sample([album for album in albums if album[0].genre == genre], 9) for genre in tastes]
        self._whims = [rng.choice(album) for album in rng.sample([a for a in albums if a[0].genre not in tastes], 3)]
        songs = [song for shelf in self._shelves for album in shelf for song in album]
        self._patience = {id(song): rng.choice([0, 6, 12] + [1_000] * 12) for song in songs}  # plays until it palls
        self._heard = Counter[int]()

    def plays(self, days: int, until: datetime) -> Iterator[InventedPlay]:
        """Oldest first. The last session ends just before `until`."""
        midnight = until.replace(hour=0, minute=0, second=0, microsecond=0)
        for day in range(days, 0, -1):
            for shelf, hour in zip(self._shelves, HOURS, strict=True):
                if self._rng.random() < 0.7:
                    yield from self._session(shelf, midnight + timedelta(days=-day, hours=hour + self._rng.random()))
        last = list(self._session(self._shelves[0], until))[:6]
        early = last[-1].ended_at - until + timedelta(minutes=1)
        yield from (play._replace(ended_at=play.ended_at - early) for play in last)

    def _session(self, shelf: list[Album], at: datetime) -> Iterator[InventedPlay]:
        rng, skipped = self._rng, False
        if rng.random() < 0.4:
            songs = rng.choices(shelf, [1 / rank for rank in range(1, len(shelf) + 1)])[0]
        else:
            pool = [song for album in shelf for song in album]
            songs = list({id(song): song for song in rng.choices(pool, [s.appeal**2 for s in pool], k=16)}.values())
            songs += [whim for whim in self._whims if rng.random() < 0.1]
        for song in songs:
            palled = self._heard[id(song)] >= self._patience.get(id(song), 1_000)
            skipped = rng.random() < (0.92 if palled else 0.2 if skipped else 0.04)
            played_ms = rng.randint(2, 40) * 1000 if skipped else song.duration_ms
            self._heard[id(song)] += 1
            at += timedelta(milliseconds=played_ms)
            yield InventedPlay(song, at, played_ms, skipped)

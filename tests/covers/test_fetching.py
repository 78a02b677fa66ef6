import io

import pytest
from PIL import Image

from bot.catalog.sql.albums import Album
from bot.covers import addresses, cache, fetching
from bot.integrations.settings import ServiceSettings
from bot.members import consent
from tests.support.services import MUSIC, Held, answer

RELEASE = "00000000-0000-0000-0000-000000000001"
ARCHIVED = Album(1, "Ivo", "Shore", cover=f"caa:{RELEASE}")
pytestmark = pytest.mark.usefixtures("online")


def stored(app):
    return list(app.settings.data_dir.glob("covers/*"))


async def test_a_cover_is_fetched_once_and_goes_with_an_erasure(app, services):
    services.faults["cover"] = [answer(b"", 307, Location="/covers/1.jpg")]
    first, again = [await fetching.of_albums(app, [ARCHIVED]) for _ in range(2)]
    assert first == again and Image.open(io.BytesIO(first.pictures[0])).size == (cache.SIDE, cache.SIDE)
    assert len(services.called("cover")) == 2 and stored(app)
    await consent.start(app, 1, 7)
    await consent.erase(app, 1)
    assert not stored(app)


async def test_deezer_is_asked_in_place_of_spotify(app, services):
    song = MUSIC.search(next(iter(MUSIC.artist_number)))[0]
    covers = await fetching.of_albums(app, [Album(2, song.artist, song.title, cover="spotify:abc")])
    assert covers.pictures[0] and services.called("search")


def png(width, height):
    picture = io.BytesIO()
    Image.new("1", (width, height)).save(picture, "PNG")
    return picture.getvalue()


@pytest.mark.parametrize(
    "reply",
    [
        *(answer(b"", status) for status in (400, 403, 404)),
        *map(answer, (b"no picture", b"x" * (fetching.MOST_BYTES + 1), png(2_001, 2_000))),
    ],
)
async def test_an_unusable_cover_is_not_asked_for_again(app, services, reply):
    services.always["cover"] = reply
    for _ in range(2):
        assert await fetching.of_albums(app, [ARCHIVED]) == fetching.Covers([b""], pending=0)
    assert len(services.called("cover")) == 1


async def test_a_redirect_to_another_host_is_not_followed(app, services):
    elsewhere = services.address.replace("127.0.0.1", "localhost")  # the same stand-in, under an untrusted name
    services.faults["cover"] = [answer(b"", 307, Location=f"{elsewhere}/covers/1.jpg")]
    assert (await fetching.of_albums(app, [ARCHIVED])).pictures == [b""]
    assert len(services.called("cover")) == 1


async def test_a_slow_or_failing_host_is_tried_again(app, services, monkeypatch):
    services.faults["cover"] = [answer(b"", 503)]
    assert (await fetching.of_albums(app, [ARCHIVED])).pending == 1
    with monkeypatch.context() as hurried:
        hurried.setattr(fetching, "PICTURE_WAIT_S", 0.1)
        services.always["cover"] = Held()
        assert (await fetching.of_albums(app, [ARCHIVED])).pending == 1
    services.always.clear()
    assert (await fetching.of_albums(app, [ARCHIVED])).pictures[0]


def test_only_the_services_own_hosts_are_trusted():
    settings = ServiceSettings.load()
    assert addresses.is_trusted("https://cdn-images.dzcdn.net/a.jpg", settings)
    refused = ("http://dzcdn.net/a", "https://notdzcdn.net/a", "https://dzcdn.net.example/a", "https://[", "")
    assert not any(addresses.is_trusted(address, settings) for address in refused)


def test_the_cache_keeps_within_its_size(tmp_path):
    cache.write(tmp_path, dict.fromkeys(range(10), b"x" * 5_000), 20_000)
    assert len(cache.read(tmp_path, range(10))) == 4


@pytest.mark.parametrize("erased", [False, True])
async def test_late_covers_are_fetched_after_the_answer_unless_something_was_erased(app, services, monkeypatch, erased):
    song = MUSIC.search(next(iter(MUSIC.artist_number)))[0]
    albums = [ARCHIVED, Album(2, song.artist, song.title)]
    monkeypatch.setattr(fetching, "PICTURE_WAIT_S", 0.1)
    services.always["cover"] = services.always["search"] = Held()
    assert (await fetching.of_albums(app, albums)).pending == 2
    services.always.clear()
    if erased:
        await consent.start(app, 1, 7)
        await consent.erase(app, 1)
    await fetching.finish(app)
    assert [path.stat().st_size > 0 for path in stored(app)] == ([] if erased else [True, True])

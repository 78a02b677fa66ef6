"""The stand-in for Deezer's pictures and the Cover Art Archive."""

import io

from aiohttp import web
from PIL import Image


def route(path, _query):
    match path:
        case ["covers", _] | ["art", "release", _, "front-500"]:
            return [cover]
    return None


def cover(_services, _call):
    picture = io.BytesIO()
    Image.new("RGB", (500, 500), "teal").save(picture, "JPEG")
    return web.Response(body=picture.getvalue(), content_type="image/jpeg")

"""A web site on loopback, for listings to fetch their photos from."""

import io
import threading
from collections import Counter
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image, ImageDraw


def watermarked(pixels, name, corner=0):
    """A photo as a site shows it: with the site's name over one corner, and saved again."""
    picture = Image.fromarray(pixels)
    x, y = (0.2, 0.8)[corner % 2] * picture.width, (0.9, 0.1)[corner // 2 % 2] * picture.height
    ImageDraw.Draw(picture, "RGBA").text(
        (x, y), name, (255, 255, 255, 190), anchor="mm", font_size=picture.height // 12
    )
    out = io.BytesIO()
    picture.save(out, "JPEG", quality=85 - 3 * corner)
    return out.getvalue()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.hits[self.path] += 1
        page = self.server.pages.get(self.path, 404)
        page = page(self) if callable(page) else page
        if page is None:
            self.close_connection = True
            return
        body = page if isinstance(page, bytes) else b""
        self.send_response(page if isinstance(page, int) else 302 if isinstance(page, str) else 200)
        if isinstance(page, str):
            self.send_header("Location", page)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


@contextmanager
def serve():
    """Each of `pages` is bytes, a status, an address to redirect to, or a function giving one of those."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.pages, server.hits, server.url = {}, Counter(), f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

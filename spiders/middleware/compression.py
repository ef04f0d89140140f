"""Scrapy's decompression, for `.gz` files too. Alone it takes a body that was cut off for a whole one."""

import zlib
from contextlib import suppress

from scrapy import Request, Spider
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from spiders.base import header
from spiders.faults import Fault, too_large

_GZIP = b"\x1f\x8b"
_MAX_LAYERS = 3


class Compression(HttpCompressionMiddleware):
    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Response:
        if response.status == 429:  # Whatever its body, this may be the SEC's block.
            return response
        names = set(header(response, "Content-Encoding").lower().replace(",", " ").split())
        if unknown := names - {"gzip", "x-gzip", "deflate", "identity"}:
            raise Fault(f"the body is encoded as {min(unknown)[:20]}, which was not asked for")
        if "deflate" in names and response.body and not response.body.startswith(_GZIP):
            response = self._unpack(request, response, "deflate")
        for _ in range(_MAX_LAYERS):
            if response.body.startswith(_GZIP):
                response = self._unpack(request, response, "gzip")
        if response.body.startswith(_GZIP):
            raise Fault("the body is compressed over and over")
        return response

    def _unpack(self, request: Request, response: Response, encoding: str) -> Response:
        response.headers["Content-Encoding"] = encoding
        with suppress(OSError, EOFError, zlib.error):
            try:
                unpacked = super().process_response(request, response)
            except IgnoreRequest as error:
                raise too_large(self._max_size) from error
            if isinstance(unpacked, Response) and _is_whole(response.body, self._max_size):
                return unpacked
        return response.replace(body=b"", flags=[*response.flags, "dataloss"])


def _is_whole(packed: bytes, limit: int) -> bool:
    """Whether the stream reaches its end. A gzip file may hold several."""
    while True:
        try:
            (stream := zlib.decompressobj(zlib.MAX_WBITS | 32)).decompress(packed, limit + 1)
        except zlib.error:  # Some servers send deflate with no header.
            (stream := zlib.decompressobj(-zlib.MAX_WBITS)).decompress(packed, limit + 1)
        if not (packed := stream.unused_data).startswith(_GZIP):
            return stream.eof

"""An office's network on loopback: its own root certificate, and its proxy."""

import select
import socket
import ssl
from contextlib import suppress

import trustme

from tests.spiders.web import reply


def server_tls(authority: trustme.CA, name="127.0.0.1"):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name).configure_cert(context)
    return context


def tunnel_to(web, credentials=None):
    """A proxy's answer to CONNECT. Whatever is asked for, it leads only to `web`."""

    def answer(handler):
        if credentials and handler.headers["Proxy-Authorization"] != credentials:
            return reply(407, Proxy_Authenticate="Basic")(handler)
        reply(200, length=False)(handler)
        near, port = handler.connection, int(web.address.rpartition(":")[2])
        with socket.create_connection(("127.0.0.1", port)) as far, suppress(OSError):
            while True:
                ready = select.select([near, far], [], [])[0][0]
                if not (data := ready.recv(65536)):
                    return None
                (far if ready is near else near).sendall(data)

    return answer


def at_proxy(web):
    """The key under which a proxy's `Web` files a CONNECT to `web`."""
    return f"https:/{web.address.partition('://')[2]}"

"""Any document's bytes to its articles."""

import email
import email.policy
from collections.abc import Iterator
from email.message import EmailMessage, MIMEPart

from pipelines.readers.documents.article import Article, tidy
from pipelines.readers.documents.formats import sniff
from pipelines.readers.documents.office import read_captions, read_rtf, read_word
from pipelines.readers.documents.pages import read_fragment, read_page
from pipelines.readers.documents.pdf import read_pdf
from pipelines.readers.documents.plain import read_text
from pipelines.readers.encoding import decode
from warehouse.errors import InputError

_READERS = {"pdf": read_pdf, "word": read_word, "rtf": read_rtf, "captions": read_captions}
_ATTACHED_FORMATS = (*_READERS, "markup")


def articles_in(content: bytes) -> list[Article]:
    file_format = sniff(content)
    if file_format == "feed":
        from pipelines.readers.documents.feeds import read_feed

        return read_feed(content)
    if file_format == "mail":
        text = content if b"\0" not in content[:8] else decode(content)[0].encode()
        message = email.message_from_bytes(text.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
        return list(_mail_articles(message))
    if file_format in _READERS:
        return [_READERS[file_format](content)]
    return [(read_page if file_format == "markup" else read_text)(decode(content)[0])]


def _mail_articles(message: EmailMessage) -> Iterator[Article]:
    """The body, then each attached document."""
    body = message.get_body(("html", "plain"))
    article = Article()
    if body is not None:
        read = read_fragment if body.get_content_subtype() == "html" else read_text
        article = read(decode(_payload(body) or b" ")[0] if not body.get_content_charset() else _text(body))
    sent = getattr(message["Date"], "datetime", None)
    article.title = article.title or tidy(str(message["Subject"] or ""))
    article.published = sent.date() if sent else None
    attached: list[Article] = []
    for part in message.iter_attachments():
        name = part.get_filename() or "an attachment"
        if part.get_content_type() == "message/rfc822":
            attached += _mail_articles(part.get_content())
        elif part.get_content_type() == "text/plain" or sniff(_payload(part)) in _ATTACHED_FORMATS:
            try:
                attached += articles_in(_payload(part))
            except InputError:
                article.left_out.append(name)
        elif part.get_content_maintype() != "image":
            article.left_out.append(name)
    for other in attached:
        other.published = other.published or article.published
    yield from (article, *attached)


def _payload(part: MIMEPart) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _text(part: MIMEPart) -> str:
    try:
        return str(part.get_content())
    except LookupError as error:
        raise InputError(f"it is an e-mail that cannot be read: {error}") from error

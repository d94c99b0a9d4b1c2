"""E-mails, alone or in an mbox file, as pages without links."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header
from email.message import Message

from ..errors import FileError
from ..network import Network
from .assemble import Builder
from .content import decode
from .reading import Reading
lazy from .site import parse_page

_HEADERS = {"title": "Subject", "from": "From", "to": "To", "date": "Date"}


def is_mail(data: bytes) -> bool:
    """Whether the data start with headers, among them a subject or a sender and a date."""
    top = re.split(rb"\r?\n\r?\n", data[:100_000].removeprefix(BOM_UTF8), maxsplit=1)[0]
    names = set(re.findall(rb"(?m)^([\w-]+):", top.lower()))
    usual = b"subject" in names or names >= {b"from", b"date"}
    return usual and re.match(rb"From |[\w-]+:", top) is not None


def read_mailbox(file: Reading) -> Network:
    data = file.content.data.removeprefix(BOM_UTF8).lstrip()
    builder, messages = Builder(file), [data]
    if data.startswith(b"From "):  # Otherwise it is one message, whose lines may start so too.
        messages = re.split(rb"(?m)^From .*\n(?=[\w-]+:)", data)
        messages = [re.sub(rb"(?m)^>(>*From )", rb"\1", x) for x in messages if x.strip()]
    for k, message in enumerate(messages):
        if k % 100 == 0:
            file.advance(k / len(messages))
        builder.page(str(k + 1), mail_fields(message).items())
    return builder.web()


def mail_fields(data: bytes) -> dict[str, str]:
    """The subject as `title`, the body as `text`, the chief headers and any labels."""
    try:
        message = message_from_bytes(data.removeprefix(BOM_UTF8))
        fields = {name: _header(message, header) for name, header in _HEADERS.items()}
        return fields | {"folder": _header(message, "X-Folder"), "text": _body(message)}
    except RecursionError:
        return {}


def _text(data: bytes, charset: str | None) -> str:
    with suppress(LookupError, ValueError):
        if charset and charset not in ("us-ascii", "unknown-8bit"):
            return data.decode(charset, "replace").encode(errors="replace").decode()
    with suppress(FileError):
        return data.decode() if data.isascii() else decode(data, "")
    return ""


def _header(message: Message, name: str) -> str:
    with suppress(MessageError, ValueError):
        parts = decode_header(message.get(name, ""))
        text = "".join(x if isinstance(x, str) else _text(x, charset) for x, charset in parts)
        return " ".join(text.split())
    return ""


def _body(message: Message) -> str:
    """The plain text, or else the text of the HTML. Attachments are left out."""
    for kind in ("text/plain", "text/html"):
        texts = []
        for part in message.walk():
            if part.get_content_type() == kind and part.get_content_disposition() != "attachment":
                payload = part.get_payload(decode=True)
                text = _text(
                    payload if isinstance(payload, bytes) else b"", part.get_content_charset()
                )
                if kind == "text/html":
                    text = parse_page(text).text
                texts.append(text.replace("\r\n", "\n").strip())
        if any(texts):
            return "\n".join(texts).strip()
    return ""

"""E-mails, alone or in an mbox file, as pages without links."""

import re
from contextlib import suppress
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header
from email.message import Message

from ..network import Network
from .assemble import Builder
from .reading import Reading

_HEADERS = {"title": "Subject", "from": "From", "to": "To", "date": "Date"}
_FIRST_HEADER = (
    rb"(?i)From |(from|to|subject|date|received|return-path|message-id|mime-version|delivered-to"
    rb"|path|newsgroups|xref|x-[\w-]+):"
)


def is_mail(data: bytes) -> bool:
    top = re.split(rb"\r?\n\r?\n", data[:20_000], maxsplit=1)[0]
    return bool(re.match(_FIRST_HEADER, top) and re.search(rb"(?im)^subject:", top))


def read_mailbox(file: Reading) -> Network:
    data = file.content.data.removeprefix(b"\xef\xbb\xbf")
    builder = Builder(file)
    messages = [x for x in re.split(rb"(?m)^From .*\n(?=[\w-]+:)", data) if x.strip()]
    for k, message in enumerate(messages):
        if k % 100 == 0:
            file.advance(k / len(messages))
        builder.page(str(k + 1), mail_fields(re.sub(rb"(?m)^>(>*From )", rb"\1", message)).items())
    return builder.web()


def mail_fields(data: bytes) -> dict[str, str]:
    """The subject as `title`, the body as `text`, the chief headers and any labels."""
    try:
        message = message_from_bytes(data)
        fields = {name: _header(message, header) for name, header in _HEADERS.items()}
        return fields | {"folder": _header(message, "X-Folder"), "text": _body(message)}
    except RecursionError:
        return {}


def _text(data: bytes, charset: str | None) -> str:
    with suppress(LookupError, ValueError):
        if charset and charset not in ("us-ascii", "unknown-8bit"):
            return data.decode(charset, "replace").encode(errors="replace").decode()
    return data.decode(errors="replace")


def _header(message: Message, name: str) -> str:
    with suppress(MessageError, ValueError):
        parts = decode_header(message.get(name, ""))
        text = "".join(x if isinstance(x, str) else _text(x, charset) for x, charset in parts)
        return " ".join(text.split())
    return ""


def _body(message: Message) -> str:
    """The plain text, or else the text of the HTML. Attachments are left out."""
    for kind in ("text/plain", "text/html"):
        for part in message.walk():
            if part.get_content_type() == kind and part.get_content_disposition() != "attachment":
                payload = part.get_payload(decode=True)
                text = _text(
                    payload if isinstance(payload, bytes) else b"", part.get_content_charset()
                )
                if kind == "text/html":
                    from .site import parse_page

                    text = parse_page(text).text
                return text.replace("\r\n", "\n").strip()
    return ""

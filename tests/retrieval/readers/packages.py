"""Writes ZIP archives, and the Word documents that are made of them."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_STYLES = {"berschrift1": "heading 1", "Titel": "Title", "Verzeichnis1": "toc 1"}


def archive(members):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return buffer.getvalue()


def paragraph(text, style="Standard"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def docx(*body, prolog="", properties=""):
    """The styles have the ids of a German Word, so only their names say what they are."""
    styles = "".join(f'<w:style w:styleId="{key}"><w:name w:val="{name}"/></w:style>' for key, name in _STYLES.items())
    return archive(
        {
            "word/document.xml": f"{prolog}<w:document {_WORD}><w:body>{''.join(body)}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {_WORD}>{styles}</w:styles>",
            "docProps/core.xml": f'<core xmlns:dc="http://purl.org/dc/elements/1.1/">{properties}</core>',
        }
    )

"""HTML reduced to paragraphs of plain text."""

from selectolax.lexbor import LexborHTMLParser

_NOT_BODY = "script,style,noscript,template,iframe,svg,nav,aside,footer,form,button,figure,figcaption,h1,[hidden]"
_BLOCKS = "p,div,br,li,tr,h2,h3,h4,h5,h6,blockquote,section,article,header,pre,dd,dt,hr"
_BREAK = "\u2029"


def html_to_text(html: str) -> str:
    """Paragraphs, parted by blank lines, without the headline, captions or navigation."""
    tree = LexborHTMLParser(html)
    for node in reversed(tree.css(_NOT_BODY)):
        node.decompose()
    for node in tree.css(_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    paragraphs = (" ".join(part.split()) for part in (tree.body.text() if tree.body else "").split(_BREAK))
    return "\n\n".join(filter(None, paragraphs))

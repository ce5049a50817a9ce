import pytest
from hypothesis import given, settings, strategies as st

from socialtl.errors import BadRecordError
from socialtl.lang.en.furniture import html_to_text
from socialtl.text.html import DEEPEST, paragraphs_of


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h1>Dam opens</h1><p>Gift this article</p><p>Gates rose at dawn.</p>", "Gates rose at dawn."),
        ("<article><p>The mill shut.</p><p>Ninety jobs went.</p></article>", "The mill shut.\n\nNinety jobs went."),
        ("<p>It <b>rose</b>,\n then f<i>e</i>ll.<p>Fish &amp; caf&eacute;", "It rose, then fell.\n\nFish & café"),
        ("<figure><img src=a><figcaption>A dam.</figcaption></figure>One.<br>Two.", "One.\n\nTwo."),
        ("<script>if (a<b) x('</p>')</script><!-- no --><p hidden>No.</p><p>Yes.</p>", "Yes."),
        ('<div class="story has-ads"><div class="share-buttons">Post it</div><p>Kept.</p></div>', "Kept."),
        ('<p style="DISPLAY: none">No.</p><aside><p>More</p></aside><p>Kept.</p>', "Kept."),
        ("<html><head><title>T</title></head><body><p>Body.</p></body></html><p>After.</p>", "Body.\n\nAfter."),
        ("<p>Kept.</p><p>The post <a>Dam</a> appeared first on <a>Post</a>.</p>", "Kept."),
        ("<p>Share prices fell.</p><p>3 < 5 and AT&T</p>", "Share prices fell.\n\n3 < 5 and AT&T"),
        ("<table><tr><td>12<td>40</table>", "12 40"),
        ('<meta charset="latin-1"><p>Zoë \x1b[31msaw\x00 it.</p>', "Zoë saw it."),
        ("", ""),
    ],
)
def test_html_becomes_paragraphs(html, text):
    assert html_to_text(html) == text


def test_a_comment_keeps_what_an_article_would_lose():
    assert paragraphs_of("<h2>No</h2><p>Read more</p><script>x</script>") == ["No", "Read more"]


@pytest.mark.parametrize("hostile", ["<b>" * 150_000 + "</i>" * 100_000, "<ul><li>" * 100_000])
def test_deep_nesting_is_refused(hostile):
    with pytest.raises(BadRecordError, match=str(DEEPEST)):
        html_to_text(hostile)


def test_many_unclosed_paragraphs_are_not_deep():
    assert html_to_text("<p>Word." * 5000).count("Word.") == 5000


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["<p>", "</p>", "<b>", "</div>", "</body>", "</html>", "<html>", "<td>", "<br/>", "w "]))
)
def test_no_word_is_lost_or_repeated_in_tag_soup(pieces):
    assert html_to_text("".join(pieces)).split() == ["w"] * pieces.count("w ")

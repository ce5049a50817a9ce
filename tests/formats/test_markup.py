import pytest
from hypothesis import given, settings, strategies as st

from socialtl.errors import BadRecordError
from socialtl.lang.en.furniture import html_to_text
from socialtl.text.html import DEEPEST, paragraphs_of
from tests.text.reading import shown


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
        ("<p>Some <del>70</del><ins>40</ins> left.</p><p><strike>A man was held.</strike></p>", "Some 40 left."),
        ('<p>Some <span style="text-decoration: line-through">70 </span>40 left.</p>', "Some 40 left."),
        ('<p>Norvik<span class="u-sr-only"> (new window)</span> sank.</p>', "Norvik sank."),
        ('<p>Norvik<i style="position:absolute; left:-9999px">, a link,</i> sank.</p>', "Norvik sank."),
        ('<p class="hidden md:block">Kept.</p><p class="hidden">No.</p>', "Kept."),
        ('<p>It cost 40<sup><a href="#n">2</a></sup> lives.<sup>[3]</sup></p>', "It cost 40 lives."),
        ("<p>On the 4<sup>th</sup>, 10<sup>6</sup> m<sup>3</sup> spilled.<sup>1</sup>", "On the 4th, 10⁶ m³ spilled."),
        ("<p>She said <q>never</q>.</p>", "She said “never”."),
        ('<p>He wrote:</p><blockquote><p>The "plan" is theft.</p></blockquote>', "He wrote:\n\n“The 'plan' is theft.”"),
        ("<p>Crews shut the northern<br>lock at dawn.</p>", "Crews shut the northern lock at dawn."),
        ("<p>Crews closed<br/>Quay Street at dawn.</p>", "Crews closed Quay Street at dawn."),
        ("<p>Lock latest<br>Crews shut it.</p>", "Lock latest\n\nCrews shut it."),
        ("&lt;p&gt;The lock&amp;#8217;s gate &lt;b&gt;held&lt;/b&gt;.&lt;/p&gt;", "The lock’s gate held."),
        ("<p>Type &lt;b&gt;this&lt;/b&gt;.</p>", "Type <b>this</b>."),
        ("<p>The lock\x92s gate held.</p>", "The lock’s gate held."),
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


def test_a_comment_loses_the_words_that_it_quotes():
    assert paragraphs_of("<blockquote><p>Let it sink.</p></blockquote>My brother works there.") == [
        "My brother works there."
    ]


def test_a_block_quotation_gives_way_to_the_report():
    text = html_to_text("<blockquote>The harbour master took bribes.</blockquote><p>A court found the claim false.</p>")
    assert shown(text) == ["A court found the claim false."]

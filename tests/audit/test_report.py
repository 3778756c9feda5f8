"""Every form of the report opens with what was audited, found wrong and left unchecked."""

import pytest
from bs4 import BeautifulSoup

from rfteach import audit
from rfteach.reports.audit import page

TITLES = ["What was audited", "What was found wrong", "What could not be checked"]
POST = "https://azzedde.github.io/technical/random-forests"


@pytest.fixture(scope="module")
def report():
    return audit.run(["G03", "G05", "J13", "J36"], audit.broken_forests()["majority_vote"])


def test_the_json(report):
    (first, summary), *_ = report.to_dict().items()
    assert (first, list(summary)) == ("summary", TITLES)
    audited, wrong, unchecked = summary.values()
    assert (audited[0]["name"], audited[1]["address"]) == ("majority_vote", POST)
    assert [entry["id"] for entry in wrong + unchecked] == ["G05", "J36", "J13"]


def test_the_text(report):
    opening = report.text().partition("The evidence\n")[0]
    assert [line for line in opening.splitlines() if line.startswith("What")] == TITLES
    for words in POST, "Jube is open-source software", "4/9", "The audit fails on J36.":
        assert words in " ".join(opening.split())


def test_the_page(report):
    soup = BeautifulSoup(page([report]), "html.parser")
    assert [heading.text for heading in soup("h2")[:3]] == TITLES
    links = [[link["href"] for link in part("a")] for part in soup("ul")]
    assert (links[0][0], links[1:]) == (POST, [["#G05", "#J36"], ["#J13"]])


def test_the_notebook(report):
    soup = BeautifulSoup(report._repr_html_(), "html.parser")
    assert soup.p.text.startswith("Audited: majority_vote; Aitsaid")
    assert soup.p.text.endswith("Found wrong: G05; J36. Not checked: J13.")
    assert soup.table.find(id=soup.p("a")[-1]["href"][1:]).text == "J13"


def test_a_report_on_something_else_says_nothing_of_jube_and_its_words_stay_text():
    words = "<script>x</script>"

    @audit.behaviour(words, words, words, place=words)
    def votes(subject, seed):
        """It counts votes."""
        return audit.Finding("convention", "", words, inferred=words, unchecked=words)

    report = audit.run(votes, audit.Subject, expect={words: words}, strict=True)
    assert report.failures == []
    assert [entry.id for entry in dict(report.opening())["Conventions, which fail nothing"]]
    for html in page([report]), report._repr_html_():
        assert not BeautifulSoup(html, "html.parser")("script")
    assert "Jube" not in f"{report.text()} {report} {report.to_dict()} {page([report])}"

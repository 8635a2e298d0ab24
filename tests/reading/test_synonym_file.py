import pytest

from index.synonym_file import SynonymError, add_synonym, read_synonyms

CLEAN = '# gírias; da loja\ncotovelão\tjoelho 100\n\nmeia\t1/2"\nfio grosso\tcabo 2,5\n'
PAIRS = [("cotovelão", "joelho 100"), ("meia", '1/2"'), ("fio grosso", "cabo 2,5")]
VARIANTS = {
    **{name: CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    "windows line ends": CLEAN.replace("\n", "\r\n").encode(),
    "capitals and padding": CLEAN.upper().replace("\t", " \t\t\xa0").encode(),
    "semicolons": CLEAN.replace("\t", ";").replace("\n", ";\n").encode(),
    "tabs turned to spaces": CLEAN.replace("\t", "    ").encode(),
    "csv": '"# a, b",\ncotovelão,joelho 100\n,\nmeia,"1/2"""\nfio grosso,"cabo 2,5"'.encode(),
}


def pairs(path):
    return [(synonym.said, synonym.means) for synonym in read_synonyms(path)]


@pytest.mark.parametrize("name", VARIANTS)
def test_every_way_of_saving_gives_the_same_pairs_and_can_be_added_to(tmp_path, name):
    path = tmp_path / "synonyms.tsv"
    path.write_bytes(VARIANTS[name])
    assert pairs(path) == PAIRS
    assert [synonym.line for synonym in read_synonyms(path)] == [2, 4, 5]
    assert add_synonym(path, "Pé  direito", "escora").line == 6
    assert pairs(path) == [*PAIRS, ("pé direito", "escora")]


@pytest.mark.parametrize("line", ["fio 2,5", "cano\t", "cano,tubo,eletroduto"])
def test_a_line_that_is_not_a_pair_is_named(tmp_path, line):
    path = tmp_path / "synonyms.tsv"
    path.write_text(f"a\tb\n{line}\n")
    with pytest.raises(SynonymError, match=r"synonyms\.tsv, line 2"):
        read_synonyms(path)


def test_adding_creates_the_file_and_writes_one_line_once(tmp_path):
    path = tmp_path / "state" / "synonyms.tsv"
    for _ in range(2):
        add_synonym(path, "cano\nfino\t", "tubo")
    assert pairs(path) == [("cano fino", "tubo")]


@pytest.mark.parametrize("pair", [("", "tubo"), ("cano", " "), ("#cano", "tubo"), ("a" * 300, "b")])
def test_a_pair_that_would_not_read_back_is_refused(tmp_path, pair):
    with pytest.raises(SynonymError):
        add_synonym(tmp_path / "synonyms.tsv", *pair)
    assert not list(tmp_path.iterdir())

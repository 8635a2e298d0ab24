from decimal import Decimal

import pytest

from sales.picks import (
    Holds,
    PicksError,
    read_holds,
    read_picks,
    remove_holds,
    remove_usual,
    set_holds,
    set_usual,
)


def test_a_shop_without_the_files_has_no_picks(tmp_path):
    picks = remove_usual(tmp_path, "cimento")
    assert not picks.usual
    assert not picks.holds
    assert not list(tmp_path.iterdir())


def test_setting_replaces_the_same_words_and_keeps_the_clerks_lines(tmp_path):
    (tmp_path / "usual.tsv").write_text("# nota\ncal\t7\nJoelhos de 25mm\t1\n", encoding="utf-8")
    assert set_usual(tmp_path, "joelho\n25", "2").usual == {"cal": "7", "joelho 25": "2"}
    assert remove_usual(tmp_path, "JOELHO DE 25").usual == {"cal": "7"}
    assert (tmp_path / "usual.tsv").read_text(encoding="utf-8") == "# nota\ncal\t7\n"


def test_a_declared_content_is_kept_and_removed(tmp_path):
    box = Holds(Decimal("2.325"), "m²")
    set_holds(tmp_path, "09", box)
    assert read_picks(tmp_path).holds == {"09": box}
    assert not remove_holds(tmp_path, "09").holds


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_file_reads_the_same_as_windows_saves_it(tmp_path, encoding):
    text = 'sifão ; 12;\r\n\r\n"cano 3/4"""\t13\r\n'
    (tmp_path / "usual.tsv").write_bytes(text.encode(encoding))
    assert read_picks(tmp_path).usual == {"sifão": "12", 'cano 3/4"': "13"}


@pytest.mark.parametrize(
    ("text", "amount", "of"),
    [
        ("1.000", "1000", ""),
        ("50 peças", "50", ""),
        ("100m", "100", "m"),
        ("6 metros", "6", "m"),
        ("2,32 m2", "2.32", "m²"),
        ("2.32 M²", "2.32", "m²"),
        ("20 KG", "20", "kg"),
    ],
)
def test_contents_are_read_as_people_write_them(text, amount, of):
    assert read_holds(text) == (Decimal(amount), of)


@pytest.mark.parametrize("bad", ["9", "9\t0", "9\t-3", "9\tcem", "9\t3 léguas", "9\t2.325 m²"])
def test_a_bad_line_is_named_and_nothing_is_written(tmp_path, bad):
    (tmp_path / "holds.tsv").write_text(f"8\t100 m\n{bad}\n", encoding="utf-8")
    with pytest.raises(PicksError, match=r"holds\.tsv, line 2"):
        set_usual(tmp_path, "cal", "7")
    assert not (tmp_path / "usual.tsv").exists()


@pytest.mark.parametrize(("words", "sku"), [(" de ", "1"), ("cal", ""), ("cal", "1\n2")])
def test_an_entry_that_could_not_be_read_back_is_refused(tmp_path, words, sku):
    with pytest.raises(PicksError):
        set_usual(tmp_path, words, sku)

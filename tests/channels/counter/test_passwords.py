import json
import os
import stat

import pytest
from click.testing import CliRunner

from balcao.cli.password import command
from channels.counter.passwords import Access, PasswordError, StaffPasswords


def test_only_a_salted_hash_is_stored(tmp_path):
    passwords = StaffPasswords(tmp_path)
    passwords.store("Ana", "tijolo baiano")
    passwords.store("beto", "tijolo baiano")

    assert "tijolo" not in passwords.path.read_text(encoding="utf-8")
    assert passwords.current_hash("ana") != passwords.current_hash("beto")
    assert passwords.verify(" ANA ", "tijolo baiano")
    assert not passwords.verify("ana", "tijolo maciço")
    assert not passwords.verify("caio", "tijolo baiano")
    if os.name == "posix":
        assert stat.S_IMODE(passwords.path.stat().st_mode) == 0o600


def test_an_accent_may_be_typed_either_way(tmp_path):
    passwords = StaffPasswords(tmp_path)
    passwords.store("", "vergalh\u00e3o")
    assert passwords.verify("", "vergalha\u0303o")


def test_the_shared_password_does_not_open_a_login_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("BALCAO_STAFF_PASSWORD", "senha da loja")
    passwords = StaffPasswords(tmp_path)
    passwords.store("ana", "senha da ana")

    assert passwords.verify("beto", "senha da loja")
    assert not passwords.verify("ana", "senha da loja")


def test_a_blank_variable_is_no_login(tmp_path, monkeypatch):
    monkeypatch.setenv("BALCAO_STAFF_PASSWORD", " ")
    assert not StaffPasswords(tmp_path).configured


def test_a_damaged_file_is_an_error_and_not_an_open_door(tmp_path):
    (tmp_path / "staff.json").write_text("{", encoding="utf-8")
    with pytest.raises(PasswordError, match=r"staff\.json"):
        StaffPasswords(tmp_path).names()


def test_the_command_stores_lists_and_removes(tmp_path):
    def run(*arguments, typed=""):
        return CliRunner().invoke(command, ["--state", str(tmp_path), *arguments], input=typed)

    assert run("Ana", typed="argamassa ac3\n").exit_code == 0
    assert StaffPasswords(tmp_path).verify("ana", "argamassa ac3")
    assert "at least 8" in str(run("beto", typed="curta\n").exception)
    assert run("--list").output == "ana\n"
    assert run("--remove", "ana").exit_code == 0
    assert "no login named" in str(run("--remove", "ana").exception)


def test_a_name_is_found_whatever_its_accents(tmp_path):
    passwords = StaffPasswords(tmp_path)
    passwords.store("João", "tijolo baiano")
    assert passwords.verify("joao", "tijolo baiano")
    passwords.store("JOAO", "outra senha")
    assert passwords.names() == ["joão"]


def test_released_logins_are_owners_and_two_that_differ_by_an_accent_stay_apart(tmp_path):
    passwords = StaffPasswords(tmp_path)
    passwords.store("a", "senha com til")
    passwords.store("b", "senha sem til")
    hashes = {"joão": passwords.current_hash("a"), "joao": passwords.current_hash("b")}
    passwords.path.write_text(json.dumps(hashes), encoding="utf-8")

    passwords.store("ana", "senha da ana", Access.CLERK)
    passwords.store("ana", "senha trocada")
    assert passwords.verify("João", "senha com til") and passwords.verify("joao", "senha sem til")
    assert [passwords.role(name) for name in passwords.names()] == ["clerk", "owner", "owner"]

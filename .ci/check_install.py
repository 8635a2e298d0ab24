"""Installs a wheel or a git URL outside the checkout, and uses it as a new shop would."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

EXPORT = "Código;Descrição;Un;Custo;Preço;Estoque\n071;JOELHO ESGOTO 40MM;PC;1,11;3,45;12\n"
QUESTION = "bom dia, qto ta o joelho de esgoto de 40?"
START_SECONDS = 60


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def fetch(url):
    with build_opener(ProxyHandler({})).open(url, timeout=10) as response:
        return response.read().decode()


def free_ports():
    with socket.socket() as first, socket.socket() as second:
        for listener in first, second:
            listener.bind(("127.0.0.1", 0))
        return str(first.getsockname()[1]), str(second.getsockname()[1])


def wait_until_healthy(server, url):
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            return fetch(url + "healthz")
        except OSError:
            time.sleep(0.2)
    sys.exit("balcao serve did not start")


def check_page(balcao):
    port, webhook_port = free_ports()
    url = f"http://127.0.0.1:{port}/"
    with subprocess.Popen(
        [balcao, "serve", "--port", port, "--webhook-port", webhook_port]
    ) as server:
        try:
            wait_until_healthy(server, url)
            assets = re.findall(r'(?:src|href)="([^"#]+\.(?:js|css))"', fetch(url))
            assert assets, "the page names no script or style"
            for asset in assets:
                assert fetch(urljoin(url, asset)), asset
            assert json.loads(fetch(url + "api/search?q=cimento"))["hits"]
        finally:
            server.terminate()


def check_own_shop(balcao):
    Path("produtos.csv").write_text(EXPORT, encoding="cp1252")
    run(balcao, "init", "produtos.csv")
    run(balcao, "doctor")
    turn = json.loads(run(balcao, "ask", QUESTION, "--json"))
    assert turn["shown"] == ["071"] and "3,45" in turn["reply"], turn


def files_in(folder):
    return {path for path in folder.rglob("*") if "__pycache__" not in path.parts}


def main(source):
    with tempfile.TemporaryDirectory() as scratch:
        environment, shop = Path(scratch, "venv"), Path(scratch, "shop")
        venv.create(environment, with_pip=True)
        scripts = environment / ("Scripts" if os.name == "nt" else "bin")
        run(scripts / "python", "-m", "pip", "install", "-q", "--no-compile", source)
        installed = files_in(environment)
        os.environ.pop("PYTHONPATH", None)
        os.environ["BALCAO_HOME"] = str(Path(scratch, "home"))
        shop.mkdir()
        os.chdir(shop)
        balcao = scripts / "balcao"
        turn = json.loads(run(balcao, "ask", QUESTION, "--json"))
        assert turn["shown"] and "R$" in turn["reply"], turn
        check_page(balcao)
        check_own_shop(balcao)
        assert files_in(environment) == installed, "something was written into the installation"
        os.chdir(Path(scratch).parent)
    print("The demo shop, the page and a new shop all work.")


if __name__ == "__main__":
    main(sys.argv[1])

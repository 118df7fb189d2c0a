import shlex

import pytest

from wirepact.sources.secrecy import label_of

RANDOM = "Zq81" + "xK3mP9vL2nR7tW4yB6cD"


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("https://me:p@ss@shop.test/mcp", "https://me:***@shop.test/mcp"),
        ("https://hunter@shop.test/mcp", "https://***@shop.test/mcp"),
        ("https://shop.test/mcp?a=hunter&ro=true&sesame#t=x", "https://shop.test/mcp?a=***&ro=true&***#t=***"),
        (f"https://shop.test/s/{RANDOM}/mcp", "https://shop.test/s/***/mcp"),
        ("https://shop.test/3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b/sse", "https://shop.test/***/sse"),
        ("https://shop.test/mcp?key=${KEY}&b=hunter", "https://shop.test/mcp?key=${KEY}&b=***"),
    ],
)
def test_an_address_is_shown_without_its_secrets(address, shown):
    assert label_of(address) == shown


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("srv --api-key hunter --port 80", "srv --api-key *** --port 80"),
        ("srv --password 'two words'", "srv --password ***"),
        ("srv '--password=two words'", "srv --password=***"),
        ("srv --accessToken=hunter", "srv --accessToken=***"),
        ("docker run -e GITHUB_PAT=hunter image", "docker run -e GITHUB_PAT=*** image"),
        ("srv postgresql://me:hunter@db/shop", "srv postgresql://me:***@db/shop"),
        ("srv 'Server=db;Password=hunter'", "srv Server=db;Password=***"),
        ("relay --header 'X-Team: hunter'", "relay --header 'X-Team: ***'"),
        ("relay --header 'Authorization: Bearer hunter'", "relay --header 'Authorization: Bearer ***'"),
        ("sh -c 'TOKEN=hunter srv --secret sesame'", "sh -c 'TOKEN=*** srv --secret ***'"),
        ("""srv --config '{"apiKey":"hunter"}'""", 'srv --config {"apiKey":"***"}'),
        (f"srv {RANDOM} -k sk-abc-def-ghi-jkl", "srv *** -k ***"),
    ],
)
def test_a_command_is_shown_without_its_secrets(command, shown):
    assert label_of(shlex.split(command)) == shown


def test_a_secret_that_the_shell_expanded_is_known_by_its_variable(monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "hunter-22")
    assert label_of(["srv", "-xhunter-22"]) == "srv -x***"


@pytest.mark.parametrize(
    "source",
    [
        "https://shop.test:8443/v1/@team/model-context-protocol-2026/mcp",
        "auth.token:server",
        "git:3f2b8c1e9a4d4e6f8b7a1c2d3e4f5a6b3f2b8c1e",
        ["npx", "-y", "@modelcontextprotocol/server-everything@2026.8.31", "stdio"],
        ["srv", "--token-file", "token.txt", "--max-tokens", "100", "--path", "a/b", "--no-auth", "stdio"],
        ["uvx", "--from", "git+ssh://git@shop.test/srv.git@3f2b8c1e9a4d4e6f8b7a1c2d3e4f5a6b3f2b8c1e", "srv"],
        ["docker", "run", "-e", "API_KEY", "shop/mcp-key:1.2", "--token", "${TOKEN}"],
        ["uvicorn", "auth:server", "--connectionTimeout=30000", "CONNECTIONTIMEOUT=30000"],
    ],
)
def test_what_is_no_secret_is_left_alone(source):
    assert label_of(source) == (source if isinstance(source, str) else " ".join(source))

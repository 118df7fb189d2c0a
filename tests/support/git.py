"""Small git repositories."""

import os
import subprocess


def git(folder, *arguments):
    """Run git, apart from the machine's own settings."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.test"]
    subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, env=env, check=True, capture_output=True)


def commit_all(folder):
    """Commit everything in the folder, which becomes a repository if it is none."""
    git(folder, "init", "--initial-branch", "main")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message", "Change")

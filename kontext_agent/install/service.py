"""This system's service manager."""

import os

from kontext_agent.folders import Folders
from kontext_agent.install.launchd import Launchd
from kontext_agent.install.manager import Manager
from kontext_agent.install.systemd import Systemd


def manager_for(folders: Folders) -> Manager:
    return Launchd(folders) if os.uname().sysname == "Darwin" else Systemd(folders)

# The checked config, and what all rules share. Nothing here makes a file.

import json
import os
import re
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError

ROOT = Path(workflow.basedir)
# Jobs must run the library that lies beside these rules, whichever one is installed.
sys.path.insert(0, str(ROOT / "scripts"))
os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [sys.path[0], os.environ.get("PYTHONPATH")])))

from priornet import InputError
from priornet.configuration.config import NAME
from priornet.methods.registry import METHODS
from priornet.runtime.fingerprint import fingerprint, module_file
from priornet.runtime.lock import hold_lock
from priornet.configuration.settings import Settings

try:
    SETTINGS = Settings.of(config, workflow.config_settings.configfiles, ROOT)
except InputError as error:
    raise WorkflowError(str(error)) from None

CONFIG = SETTINGS.config
ENVIRONMENT = str(ROOT / "envs/priornet.yaml")


onstart:
    try:
        hold_lock(Path(".snakemake/priornet.lock"))
    except InputError as error:
        raise WorkflowError(str(error)) from None


wildcard_constraints:
    dataset="|".join(map(re.escape, SETTINGS.datasets)),
    method=NAME,
    batch=r"\d+",
    batches=r"\d+",

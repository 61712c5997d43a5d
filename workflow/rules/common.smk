# The study, and the helpers that every rule is wired with. They are in lagnet/pipeline/wiring.py.

from pathlib import Path

from lagnet.analyses.networks.settings import NetworkSettings
from lagnet.analyses.settings import General
from lagnet.pipeline.paths import HOME
from lagnet.pipeline.study import command_line, load_study, optional_stages
from lagnet.pipeline.wiring import Wiring, memory, minutes, refusing

# The flags of `lagnet run`. As a module, the workflow has only the config that it is given.
flags, origin = command_line(workflow.workdir_init)
with refusing():
    STUDY = load_study(config | (flags if workflow.modifier.is_main_snakefile() else {}), origin)

GENERAL = STUDY[General]
SOURCE = GENERAL.origin
NO_PRICES = "The authors published their networks but not their prices."

WIRING = Wiring(STUDY, workflow)
stage, script, settings = WIRING.stage, WIRING.script, WIRING.settings
named_files, checksums = WIRING.named_files, WIRING.checksums
download_checksums = WIRING.download_checksums
RESTART = str(WIRING.build.restart)  # an input of each rule that has no other


pathvars:
    study=STUDY.name,


rule restart:
    localrule: True
    output:
        touch(RESTART),

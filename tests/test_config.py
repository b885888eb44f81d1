import json
import re

import pytest
import yaml

import priornet
from priornet.configuration.config import Config, parse_config
from priornet.configuration.settings import Settings
from support import EXAMPLE, ROOT, snakemake, steady_state

EXPRESSION = str(EXAMPLE / "expression.tsv")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"sede": 1}, "Did you mean 'seed'"),
        (
            {"datasets": {"a": {"expresion": "x"}}},
            "datasets.a: Unknown key 'expresion'. Did you mean 'expression'",
        ),
        ({"datasets": {"a": {"expression": "x", "methods": ["ibma-proir"]}}}, "Did you mean 'ibma-prior'"),
        ({"methods": {"mine": {"use": "ibma-prior", "windw": 5}}}, "Did you mean 'window'"),
        (
            {"methods": {"mine": {"use": "ibma-prior", "window": 500}}},
            "window: Input should be less than or equal to 50",
        ),
        ({"methods": {"mine": {"window": 5}}}, "needs `use`"),
        ({"datasets": {"../x": {"expression": "x"}}}, "cannot name a folder"),
        ({"datasets": {"paper": {"expression": "x"}}}, "priornet's own results"),
        ({"datasets": {"a": {"expression": "resource:bnid"}}}, "Did you mean 'bind'"),
        ({"datasets": {"a": {"expression": "x", "prior": "p-link"}}}, "needs `organism`"),
        ({"datasets": {"a": {"expression": "absent.tsv"}}}, "no file 'absent.tsv'"),
        ({"datasets": {"a": {"expression": EXPRESSION, "prior": "plink"}}}, "Did you mean 'p-link'"),
        ({"datasets": None}, "is empty"),
    ],
)
def test_a_bad_config_is_refused_with_the_remedy(config, message):
    with pytest.raises(priornet.InputError, match=re.escape(message)):
        Settings.of(config, [], ROOT)


def test_yaml_exponents_and_numeric_names_are_read_as_meant():
    config = parse_config(
        yaml.safe_load("datasets: {2024: {expression: x}}\nmethods: {ibma-size: {drop_below: 1e-3}}")
    )
    assert config.method("ibma-size").options.drop_below == 0.001 and list(config.datasets) == ["2024"]


def test_a_repeated_key_is_refused_without_a_traceback(tmp_path):
    (tmp_path / "my.yaml").write_text(
        f"datasets:\n  a: {{expression: {EXPRESSION}}}\n  a: {{expression: x}}\n"
    )
    output = snakemake(tmp_path, "--configfile", tmp_path / "my.yaml", fails=True)
    assert "line 3: the key 'a' is repeated" in output and "Traceback" not in output


@pytest.mark.parametrize(
    "arguments", [{"method": "bma"}, {"stepz": 50}, {"threads": 0}, {"scale": "raw"}, {"prior": 3}]
)
def test_the_api_refuses_bad_arguments(arguments):
    with pytest.raises(priornet.InputError):
        priornet.infer(steady_state().expression, **arguments)


def test_the_shared_config_holds_no_password():
    assert (
        Settings.of({"mirror": "https://me:secret@example.org/m"}, [], ROOT).as_run([])["mirror"]
        == "https://example.org/m"
    )


def test_the_saved_config_runs_as_it_is():
    first = Settings.of({}, [], ROOT).as_run(["time-course", "steady-state"])
    assert Settings.of(first, [], ROOT).as_run(["time-course", "steady-state"]) == first


@pytest.mark.parametrize("name", ["brem", "cell-cycle", "dream4", "rapamycin100"])
def test_the_bundled_configs_are_valid(name):
    assert parse_config(yaml.safe_load((ROOT / f"config/{name}.yaml").read_text())).datasets


def test_the_schema_file_is_the_models():
    """Rewrite it with: python -m priornet.configuration.config > config/schema.json"""
    assert json.loads((ROOT / "config/schema.json").read_text()) == Config.model_json_schema()

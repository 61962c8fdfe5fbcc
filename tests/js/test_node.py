"""Runs the `*.test.js` files here with Node's test runner, so that pytest covers both languages."""

import base64
import json
import re
import subprocess
from pathlib import Path

import numpy as np

from otviz.render.bundler import SHARED_WEB_DIRECTORY
from otviz.render.payload import pack_payload


def run_node(node, *arguments):
    process = subprocess.run([node, *arguments], capture_output=True, encoding="utf-8", check=False)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def test_javascript_unit_tests_pass(node):
    paths = sorted(Path(__file__).parent.glob("*.test.js"))
    assert paths
    assert re.search(r"# pass [1-9]", run_node(node, "--test", "--test-reporter=tap", *paths))


def test_javascript_unpacks_python_payload(node):
    arrays = [b"abc", np.float64([0.1, -2]), np.float32([[1, 2], [3, 4]]).T]
    encoded = base64.b64encode(pack_payload({"Ω": arrays})).decode()
    script = f"""import {{ unpackPayload }} from "{(SHARED_WEB_DIRECTORY / "payload.js").as_uri()}";
        const arrays = unpackPayload(Buffer.from("{encoded}", "base64"))["Ω"];
        console.log(JSON.stringify(arrays.map((array) => [array.constructor.name, ...array])));"""
    expected = [["Uint8Array", 97, 98, 99], ["Float64Array", 0.1, -2], ["Float32Array", 1, 3, 2, 4]]
    assert json.loads(run_node(node, "--input-type=module", "--eval", script)) == expected

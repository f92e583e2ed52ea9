"""Starts ONNX Runtime, quietly and without the telemetry that its official builds have on."""

import os
from pathlib import Path
from typing import Any


def open_session(model: Path) -> Any:
    # Only this, set before the import, stops the uploader and the device id. The call below covers an earlier import.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # errors come back as exceptions, and the library never prints
    # The graph is built from fused operators, so looking for more would only slow the start.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.prepack.enable_parallel", "1")
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

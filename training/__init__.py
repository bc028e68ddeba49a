"""Scripts that generate the fitted files in data/. Nothing here is needed at run time."""

import os

os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["ORT_DISABLE_TELEMETRY"] = "1"

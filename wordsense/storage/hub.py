"""Download pretrained model files from the Hugging Face Hub, into its own cache."""

import os
from pathlib import Path

from wordsense.errors import WordsenseError
from wordsense.storage.retries import call_with_retries, describe_failure


def fetch_model_file(repository: str, revision: str, file_name: str, remedy: str) -> Path:
    """Return the local path of a file in a Hub repository, downloading it unless it is cached.

    Raises:
        WordsenseError: The download failed. The message gives the cause, then `remedy`.
    """
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read on import
    from huggingface_hub import constants, hf_hub_download

    try:
        # huggingface_hub retries the metadata request and network errors, but not a 5xx response for the content.
        return Path(call_with_retries(lambda: hf_hub_download(repository, file_name, revision=revision)))
    except Exception as error:  # huggingface_hub's errors have no common base class
        cause = "HF_HUB_OFFLINE is set" if constants.is_offline_mode() else describe_failure(error)
        if isinstance(error, OverflowError):
            cause += "; reduce HF_HUB_ETAG_TIMEOUT or HF_HUB_DOWNLOAD_TIMEOUT"
        raise WordsenseError(f"cannot download {file_name} of {repository} ({cause}); {remedy}") from error
